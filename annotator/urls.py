from django.contrib.auth import views as auth_views
from django.urls import URLPattern, URLResolver, include, path

from annotator.admin import site
from annotator.views import account, api_docs, files, health, housekeeping, projects, review

project_pages: list[URLPattern | URLResolver] = [
    path("files/", files.files, name="files"),
    path("files/download/", files.download, name="download"),
    path("", include("annotator.views.lead_urls")),
    path("calls/", include("annotator.views.calls")),
    path("review/", review.desk, name="review"),
    path("", include("annotator.views.model_urls")),
    path("settings/data/", housekeeping.page, name="data"),
    path("settings/data/erase/", housekeeping.erase, name="erase-call"),
    path("settings/data/prune/", housekeeping.prune, name="prune"),
    path("settings/data/delete/", housekeeping.delete, name="delete-project"),
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("login/", auth_views.LoginView.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("account/", account.account, name="account"),
    path("account/password/", account.PasswordView.as_view(), name="password"),
    path("new-project/", projects.create, name="new-project"),
    path("projects/<slug:slug>/", include(project_pages)),
    path("admin/", site.urls),
    path("api/docs/", api_docs.docs, name="api-docs"),
    path("api/schema/", api_docs.schema, name="api-schema"),
    path("api/v1/", include("annotator.api.urls")),
]
