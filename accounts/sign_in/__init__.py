"""The pages of django-allauth, fitted to our players: outside providers, passkeys and second factors."""
