"""Django settings. Operators change them through TAGMEND_* environment variables."""

from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
from platformdirs import user_data_dir

from annotator.home import prepare_home
from mlcore.insights.settings import DEFAULT_ENCODER

# Lets annotations such as ModelAdmin[Job] run.
django_stubs_ext.monkeypatch()

env = environ.Env()
env.prefix = "TAGMEND_"

BASE_DIR = Path(__file__).resolve().parent.parent
HOME = Path(env.str("HOME", "") or user_data_dir("tagmend")).expanduser().resolve()
# Scan scores and models. Workers on several hosts must share this folder.
ARTEFACTS = Path(env.str("ARTEFACTS", "") or HOME / "artefacts").expanduser().resolve()
SECRET_KEY = prepare_home(HOME)
ALLOWED_HOSTS = env.list("ALLOWED_HOSTS", default=["127.0.0.1", "localhost", "[::1]"])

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
    "NAME": HOME / "tagmend.sqlite3",
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    },
}
_database: dict[str, Any] = (
    env.db("DATABASE_URL") if env.str("DATABASE_URL", "") else _EMBEDDED_DATABASE
)
DATABASES = {"default": {**_database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = env.str("REDIS_URL", "") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"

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
TIME_ZONE = env.str("TIME_ZONE", "UTC")

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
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
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django.request": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
