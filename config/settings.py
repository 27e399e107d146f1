"""Django's settings. Whatever differs between installations comes from the environment."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse_lazy

from config import logs
from config.home import KEYS, Home

django_stubs_ext.monkeypatch()
env = environ.Env()
home = Home.current()

# The wheel carries templates and static files inside this package; a checkout has them beside it.
PACKAGE = Path(__file__).parent
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False
SECRET_KEY = env.str("SECRET_KEY", "") or home.secret(KEYS["SECRET_KEY"])
ENCRYPTION_KEY = env.str("ENCRYPTION_KEY", "") or home.secret(KEYS["ENCRYPTION_KEY"])
LEDGERLANE_URL = env.str("LEDGERLANE_URL", "http://localhost:8000")
REDIS_URL = env.str("REDIS_URL", "redis://localhost")
# Private or loopback networks that a firm's ledger, mailbox or model may be on.
ALLOWED_NETWORKS = env.list("LEDGERLANE_ALLOWED_NETWORKS", default=[])
MODEL_TIMEOUT = env.int("LEDGERLANE_MODEL_TIMEOUT", default=90)
# The browser agent's Chromium, if it is not in a usual place, and how long its runs are kept.
CHROMIUM = env.str("LEDGERLANE_CHROMIUM", "")
CHROMIUM_SANDBOX = env.bool("LEDGERLANE_CHROMIUM_SANDBOX", default=True)
BROWSER_RUN_DAYS = env.int("LEDGERLANE_BROWSER_RUN_DAYS", default=30)
# Ledgerlane as the operator registered it with each vendor. Without a client id, none is offered.
LEDGER_APPS = {
    "xero": {
        "client_id": env.str("XERO_CLIENT_ID", ""),
        "client_secret": env.str("XERO_CLIENT_SECRET", ""),
        "scope": "offline_access accounting.settings.read accounting.contacts accounting.invoices "
        "accounting.payments accounting.banktransactions accounting.attachments",
        "authorize_url": "https://login.xero.com/identity/connect/authorize",
        "token_url": "https://identity.xero.com/connect/token",
        "revoke_url": "https://identity.xero.com/connect/revocation",
        "api_url": "https://api.xero.com",
    },
    "quickbooks": {
        "client_id": env.str("QUICKBOOKS_CLIENT_ID", ""),
        "client_secret": env.str("QUICKBOOKS_CLIENT_SECRET", ""),
        "scope": "com.intuit.quickbooks.accounting",
        "authorize_url": "https://appcenter.intuit.com/connect/oauth2",
        "token_url": env.str(
            "QUICKBOOKS_TOKEN_URL", "https://oauth.platform.intuit.com/oauth2/v1/tokens/bearer"
        ),
        "revoke_url": env.str(
            "QUICKBOOKS_REVOKE_URL", "https://developer.api.intuit.com/v2/oauth2/tokens/revoke"
        ),
        "api_url": env.str("QUICKBOOKS_API_URL", "https://quickbooks.api.intuit.com"),
    },
}

# Apps

SHARED_APPS = [
    # First, because django-tenants has admin templates too.
    "unfold",
    "django_tenants",
    "tenants.firms",
    "tenants.users",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_cotton",
    "django_dramatiq",
    "django_htmx",
    "dramatiq_crontab",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "pgtrigger",
    "rest_framework",
]
# Users and sessions are kept with each firm, so that a sign-in means nothing at another.
TENANT_APPS = [
    "tenants.users",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "tenants",
    "invoices",
    "matching",
    "automation",
    "investigations",
    "autopilot",
]
INSTALLED_APPS = list(dict.fromkeys(SHARED_APPS + TENANT_APPS))
IMPORT_KINDS = "config.import_kinds.KINDS"

# Data

DATABASES = {
    "default": env.db_url("DATABASE_URL", "postgres:///ledgerlane", engine="tenants.backend")
}
DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 16}
DATABASE_ROUTERS = ["django_tenants.routers.TenantSyncRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TENANT_MODEL = "firms.Firm"
TENANT_DOMAIN_MODEL = "firms.Domain"
TENANT_LIMIT_SET_CALLS = True

MEDIA_ROOT = home.path / "files"
FILES_PLACE = str(MEDIA_ROOT)
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "tenants.files.folder.FolderStore"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := env.str("S3_BUCKET", ""):
    FILES_PLACE = f"the bucket {bucket}"
    STORAGES["default"] = {
        "BACKEND": "tenants.files.bucket.BucketStore",
        "OPTIONS": {
            "bucket_name": bucket,
            "endpoint_url": env.str("S3_ENDPOINT_URL", "") or None,
            "region_name": env.str("S3_REGION", "") or "us-east-1",
            "access_key": env.str("S3_ACCESS_KEY_ID", ""),
            "secret_key": env.str("S3_SECRET_ACCESS_KEY", ""),
        },
    }
    # Without them, boto3 would go looking on this machine and its network for someone else's.
    if not (env.str("S3_ACCESS_KEY_ID", "") and env.str("S3_SECRET_ACCESS_KEY", "")):
        raise ImproperlyConfigured("S3_BUCKET needs S3_ACCESS_KEY_ID and S3_SECRET_ACCESS_KEY.")
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
# The review form has about a dozen fields for each of up to 2,000 lines.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 30_000

CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.redis.RedisCache",
        "LOCATION": REDIS_URL,
        "KEY_FUNCTION": "django_tenants.cache.make_key",
    }
}
CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        # Without a timeout above the layer's own wait, idle sockets are dropped.
        "CONFIG": {"hosts": [{"address": REDIS_URL, "socket_timeout": 30}]},
    }
}
DRAMATIQ_BROKER = {
    "BROKER": "config.broker.Broker",
    "OPTIONS": {"url": REDIS_URL},
    "MIDDLEWARE": [
        "dramatiq.middleware.TimeLimit",
        "django_dramatiq.middleware.DbConnectionsMiddleware",
    ],
}
DRAMATIQ_CRONTAB = {"REDIS_URL": REDIS_URL}

# Web

# A host that belongs to no firm gets a 404 from the tenant middleware.
ALLOWED_HOSTS = ["*"]
ROOT_URLCONF = "config.urls"
PUBLIC_SCHEMA_URLCONF = "config.operator_urls"
ASGI_APPLICATION = "config.asgi.application"
MIDDLEWARE = [
    "config.health.answer_health_checks",
    "django.middleware.security.SecurityMiddleware",
    "tenants.content_policy.add_content_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "config.metrics.measure_requests",
    "django_tenants.middleware.main.TenantMainMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tenants.access.scope_to_member",
]
if urlsplit(LEDGERLANE_URL).scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Joining the browsers' preload list is hard to undo, so it is left to the domain's owner.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "tenants.pages.FormRenderer"
INSTALLED_APPS += ["django.forms"]

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
TIME_ZONE = env.str("TIME_ZONE", "UTC")

# Signing in

AUTH_USER_MODEL = "users.User"
AUTHENTICATION_BACKENDS = ["django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "tenants.signin.AccountAdapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
LOCKOUT_SECONDS = 300
# An office shares one address, so those limits are wider than the one on each account.
ACCOUNT_RATE_LIMITS = {"login": "120/m/ip", "login_failed": f"30/m/ip,5/{LOCKOUT_SECONDS}s/key"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
MFA_ADAPTER = "tenants.two_factor.TwoFactorAdapter"
# Only an owner gives a member their address, so no one can squat on another's.
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "tenants.single_sign_on.ProviderAdapter"
SOCIALACCOUNT_LOGIN_ON_GET = True

globals().update(env.email_url("EMAIL_URL", "consolemail://"))
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", "Ledgerlane <ledgerlane@localhost>")

# API and admin

API_CALLS_A_MINUTE = env.int("LEDGERLANE_API_CALLS_A_MINUTE", default=6000)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tenants.api.authentication.TokenAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "tenants.api.errors.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Ledgerlane",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"BillKind": "invoices.models.bills.KINDS"},
    "SCHEMA_PATH_PREFIX": r"/api/v1/(businesses/\{business\}/(?=.))?",
    "SERVE_INCLUDE_SCHEMA": False,
    # Deep links put a link inside each button, which screen readers cannot reach.
    "SWAGGER_UI_SETTINGS": {"deepLinking": False},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
UNFOLD = {
    "SITE_TITLE": "Ledgerlane",
    "SITE_HEADER": "Ledgerlane",
    "SITE_FAVICONS": [{"rel": "icon", "href": f"{STATIC_URL}icon.svg"}],
    "SIDEBAR": {"navigation": "tenants.admin.navigation"},
    "SITE_URL": reverse_lazy("home"),
    "COLORS": {
        "primary": {
            "50": "#eef2ff",
            "100": "#e0e7ff",
            "200": "#c7d2fe",
            "300": "#a5b4fc",
            "400": "#818cf8",
            "500": "#6366f1",
            "600": "#4f46e5",
            "700": "#4338ca",
            "800": "#3730a3",
            "900": "#312e81",
            "950": "#1e1b4b",
        }
    },
}

# Logs and metrics

LOGGING = logs.configuration(
    level=env.str("LOG_LEVEL", "WARNING"), as_json=env.str("LOG_FORMAT", "").lower() == "json"
)
METRICS_TOKEN = env.str("METRICS_TOKEN", "")
