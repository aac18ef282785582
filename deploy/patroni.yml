# Patroni, for a Postgres primary and its synchronous standby. See docs/availability.md.
#
# Copy this to /etc/patroni/config.yml on both database servers, where only the user postgres may read it. Give each
# its own name and address, and both the same passwords. Nothing here is encrypted, and whoever can write to etcd
# controls the database, so keep all of it on a private network.

scope: blackjack
name: db1

restapi:
  listen: 10.0.0.21:8008
  connect_address: 10.0.0.21:8008
  authentication:
    username: patroni
    password: replace-this-api-password

# Three members on three machines, so that the loss of one leaves a majority.
etcd3:
  hosts: 10.0.0.21:2379,10.0.0.22:2379,10.0.0.23:2379

# This is read once, when the cluster is made. Later, change it with `patronictl edit-config`.
bootstrap:
  dcs:
    # The standby is promoted when the primary has been silent for `ttl` seconds.
    # Keep loop_wait + 2 * retry_timeout within it.
    ttl: 20
    loop_wait: 2
    retry_timeout: 9
    # Only a standby that has every commit is promoted.
    synchronous_mode: true
    # Play goes on without a standby. `true` stops it until there is one.
    synchronous_mode_strict: false
    # The primary outlasts the loss of etcd, as long as it can reach the standby's Patroni.
    failsafe_mode: true
    postgresql:
      # The old primary comes back as a standby.
      use_pg_rewind: true
      parameters:
        # A worker opens up to 31.
        max_connections: 200
  initdb:
    - encoding: UTF8
    - locale: C.UTF-8
    - data-checksums

postgresql:
  listen: 10.0.0.21:5432
  connect_address: 10.0.0.21:5432
  bin_dir: /usr/lib/postgresql/15/bin
  data_dir: /var/lib/postgresql/blackjack
  pgpass: /var/lib/postgresql/blackjack.pgpass
  parameters:
    unix_socket_directories: /var/run/postgresql
  pg_hba:
    - local all postgres peer
    - host all all 10.0.0.0/24 scram-sha-256
    - host replication replicator 10.0.0.0/24 scram-sha-256
  authentication:
    superuser:
      username: postgres
      password: replace-this-superuser-password
    replication:
      username: replicator
      password: replace-this-replication-password

# If postgres may write to this device, a primary whose Patroni hangs is reset before the standby is promoted.
watchdog:
  mode: automatic
  device: /dev/watchdog
