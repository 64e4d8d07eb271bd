from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotator.services import accounts


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.user_of_token(key)
        if user is None:
            raise AuthenticationFailed("This token is not valid.")
        return user, None
