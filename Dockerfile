FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 BLACKJACK_DATA_DIR=/data BLACKJACK_PRINT_ADMIN_PASSWORD=off
RUN useradd --system --uid 10021 blackjack && install -d -o blackjack -m 700 /data

COPY requirements/run.txt /src/requirements.txt
RUN pip install --no-cache-dir --no-deps -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src && rm -r /src

USER blackjack
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["blackjack"]
CMD ["serve", "--host", "0.0.0.0"]
