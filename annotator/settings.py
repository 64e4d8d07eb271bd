"""Django settings. Operators change them through TAGMEND_* environment variables."""

import sys
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
import environ
from platformdirs import user_data_dir

from annotator.home import DATABASE_FILE, prepare_home
from mlcore.insights.settings import DEFAULT_ENCODER

# Lets annotations such as ModelAdmin[Job] run.
django_stubs_ext.monkeypatch()

env = environ.Env()
env.prefix = "TAGMEND_"


def _address(name: str, schemes: Sequence[str], example: str) -> str:
    address: str = env.str(name, "")
    scheme, _, place = address.partition("://")
    if address and not (scheme in schemes and place):
        sys.exit(f"tagmend: TAGMEND_{name} must look like {schemes[0]}://{example}")
    return address


BASE_DIR = Path(__file__).resolve().parent.parent
HOME = Path(env.str("HOME", "") or user_data_dir("tagmend")).expanduser().resolve()
# Scan scores and models. Workers on several hosts must share this folder.
ARTEFACTS = Path(env.str("ARTEFACTS", "") or HOME / "artefacts").expanduser().resolve()
try:
    SECRET_KEY = prepare_home(HOME)
except OSError as error:
    sys.exit(f"tagmend: {HOME} cannot be used ({error.strerror}). Set TAGMEND_HOME to a folder.")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

# The address that users open, when it is not this machine's own. With https, a proxy does the TLS.
PUBLIC_URL = urlsplit(_address("PUBLIC_URL", ["https", "http"], "tagmend.example.com"))
if PUBLIC_URL.hostname:
    ALLOWED_HOSTS.append(PUBLIC_URL.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{PUBLIC_URL.scheme}://{PUBLIC_URL.netloc}"]
BEHIND_TLS = PUBLIC_URL.scheme == "https"
# Only this address is believed about a request's client and scheme.
PROXY_ADDRESS = env.str("PROXY_ADDRESS", "127.0.0.1")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = BEHIND_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if BEHIND_TLS else 0
SECURE_REDIRECT_EXEMPT = ["^healthz$"]

# Other models than these defaults, by Hugging Face name or folder.
SCAN_MODEL = env.str("SCAN_MODEL", "")
TRAIN_MODEL = env.str("TRAIN_MODEL", "")
# A web request may not make the server fetch or read whatever it names, only one of these.
OFFERED_MODELS = [
    "distilbert/distilbert-base-cased",
    "distilbert/distilroberta-base",
    "google-bert/bert-base-cased",
    "google-bert/bert-base-multilingual-cased",
    "FacebookAI/roberta-base",
    "FacebookAI/xlm-roberta-base",
    "studio-ousia/luke-base",
    *env.list("MODELS", default=[]),
]
INSIGHTS_MODEL = env.str("INSIGHTS_MODEL", "") or DEFAULT_ENCODER

LABEL_STUDIO_URL = env.str("LABEL_STUDIO_URL", "")
LABEL_STUDIO_TOKEN = env.str("LABEL_STUDIO_TOKEN", "")

_EMBEDDED_DATABASE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME / DATABASE_FILE,
    "OPTIONS": {
        # With secure_delete, an erased call leaves no trace in the file's free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    },
}
_database_url = _address("DATABASE_URL", ["postgres", "postgresql"], "user:password@host/name")
_database: dict[str, Any] = (
    env.db_url_config(_database_url) if _database_url else _EMBEDDED_DATABASE
)
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_redis_url = _address("REDIS_URL", ["redis", "rediss"], "host:6379/0")
BROKER_URL = _redis_url or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"

INSTALLED_APPS = [
    "annotator",
    # Without autodiscovery, so that commands do not pay for importing the admin.
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "annotator.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "annotator.templatetags",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [BASE_DIR / "static"]
# Serve the files where they are, so that there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
USE_I18N = False
TIME_ZONE = env.str("TIME_ZONE", "") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, OSError, ValueError):
    sys.exit("tagmend: TAGMEND_TIME_ZONE must name a zone, such as Europe/Paris.")

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Both together, so that neither a stranger nor a colleague at the same address locks a user out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_LOCKOUT_TEMPLATE = "registration/locked_out.html"
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
# Unlike the default, it also costs an attacker memory, and a sign-in takes a quarter less time.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.HashedTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 100,
    "EXCEPTION_HANDLER": "annotator.api.errors.handle_exception",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Tagmend",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SCHEMA_PATH_PREFIX": r"/api/v1(/projects/\{slug\})?",
    # From our own static files, so that the docs page works offline.
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "annotator.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
