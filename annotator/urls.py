from django.contrib.auth import views as auth_views
from django.urls import URLPattern, URLResolver, include, path

from annotator.admin import site
from annotator.views import files, health, projects, review

project_pages: list[URLPattern | URLResolver] = [
    path("files/", files.files, name="files"),
    path("files/download/", files.download, name="download"),
    path("", include("annotator.views.lead_urls")),
    path("calls/", include("annotator.views.calls")),
    path("review/", review.desk, name="review"),
    path("", include("annotator.views.model_urls")),
    # end of project pages
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("login/", auth_views.LoginView.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("new-project/", projects.create, name="new-project"),
    path("projects/<slug:slug>/", include(project_pages)),
    path("admin/", site.urls),
    path("api/v1/", include("annotator.api.urls")),
]
