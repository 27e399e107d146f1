import os
import warnings

from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Django warns of every FileResponse under ASGI, which it then serves correctly.
warnings.filterwarnings("ignore", "StreamingHttpResponse must consume synchronous iterators")
http = get_asgi_application()

from config.urls import socket_patterns  # noqa: E402
from tenants.sockets import in_firm  # noqa: E402

application = ProtocolTypeRouter({"http": http, "websocket": in_firm(URLRouter(socket_patterns))})
