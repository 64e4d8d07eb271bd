from django.contrib.auth import views as auth_views
from django.urls import URLPattern, URLResolver, include, path

from annotator.views import health, projects

project_pages: list[URLPattern | URLResolver] = [
    # end of project pages
]

urlpatterns = [
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("login/", auth_views.LoginView.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("projects/<slug:slug>/", include(project_pages)),
    path("api/v1/", include("annotator.api.urls")),
]
