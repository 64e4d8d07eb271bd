"""The OpenAPI schema, and a page for reading and trying it."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_required
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

schema = SpectacularAPIView.as_view()
# Swagger UI styles its elements inline. Its scripts are files, like ours.
docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    login_required(SpectacularSwaggerSplitView.as_view(url_name="api-schema"))
)
