"""Every URL, and for each method the least that a user must be. A new URL must be added here."""

ANYONE, SIGNED_IN, MEMBER, MANAGER, LEAD, ADMINISTRATOR, NOBODY = range(7)
# These pages are open to an engineer or a lead of any project, and show only their own projects.
ANY_MANAGER, ANY_LEAD = "any manager", "any lead"
# Only the annotator who gave the verdict.
AUTHOR = "author"


def get(level):
    return {"GET": level}


def post(level):
    return {"POST": level}


def both(reading, writing=None):
    return {"GET": reading, "POST": reading if writing is None else writing}


def under(prefix, routes):
    return {prefix + route: rule for route, rule in routes.items()}


def admin_of(model, *, add):
    return under(
        f"admin/annotator/{model}/",
        {
            "": both(ANY_MANAGER),
            "add/": both(add),
            "<path:object_id>/history/": get(MANAGER),
            "<path:object_id>/delete/": both(NOBODY),
            "<path:object_id>/change/": get(MANAGER) if model == "project" else both(MANAGER),
            "<path:object_id>/": get(MANAGER),
        },
    )


PROJECT_PAGES = {
    "": get(MEMBER),
    "review/": get(MEMBER),
    "files/": both(MANAGER),
    "files/download/": get(MANAGER),
    "progress/": get(MANAGER),
    "progress/audit/": post(LEAD),
    "progress/audit/discard/": post(LEAD),
    "progress/test-check/": post(LEAD),
    "progress/changes/": get(MANAGER),
    "progress/reviewers/": get(MANAGER),
    "progress/annotators/": get(MANAGER),
    "browse/": get(MANAGER),
    "browse/fix/": post(LEAD),
    "browse/fix/<int:pk>/undo/": post(LEAD),
    "browse/phrases/": get(MANAGER),
    "browse/flags/": get(MANAGER),
    "browse/flags/<int:pk>/resolve/": post(LEAD),
    "browse/<int:pk>/": get(MANAGER),
    "browse/<int:pk>/edit/": post(LEAD),
    "browse/<int:pk>/revert/": post(LEAD),
    "settings/": both(LEAD),
    "settings/members/": both(LEAD),
    "settings/members/remove/": post(LEAD),
    "settings/data/": get(LEAD),
    "settings/data/erase/": post(LEAD),
    "settings/data/prune/": post(LEAD),
    "settings/data/delete/": post(LEAD),
    "calls/": both(MEMBER, MANAGER),
    "calls/upload/": post(MANAGER),
    "calls/csv/": get(MANAGER),
    "calls/list/": get(MANAGER),
    "calls/next/": get(MEMBER),
    "calls/<int:pk>/": get(MEMBER),
    "calls/<int:pk>/delete/": post(LEAD),
    "scan/": post(MANAGER),
    "retrain/": post(MANAGER),
    "hold-out/": post(MANAGER),
    "report.csv": get(MANAGER),
    "report.html": get(MANAGER),
    "jobs/<int:pk>/cancel/": post(MANAGER),
    "jobs/<int:pk>/retry/": post(MANAGER),
    "models/": both(MANAGER),
    "models/compare/": get(MANAGER),
    "models/roll-back/": post(LEAD),
    "models/pre-label/": post(MANAGER),
    "models/<int:pk>/promote/": post(LEAD),
    "models/<int:pk>/download/": get(MANAGER),
}

PROJECT_API = {
    "": {"GET": MEMBER, "PATCH": LEAD},
    "review/": get(MEMBER),
    "review/next/": post(MEMBER),
    "review/unskip/": post(MEMBER),
    "review/history/": get(MEMBER),
    "import/": post(MANAGER),
    "imports/<int:pk>/": get(MANAGER),
    "export/": get(MANAGER),
    "members/": both(LEAD),
    "members/<str:name>/": {"DELETE": LEAD},
    "utterances/": get(MANAGER),
    "utterances/<int:pk>/": get(MANAGER),
    "utterances/<int:pk>/history/": get(MANAGER),
    "utterances/<int:pk>/edit/": post(LEAD),
    "utterances/<int:pk>/revert/": post(LEAD),
    "inconsistent-phrases/": get(MANAGER),
    "flags/": get(MANAGER),
    "flags/<int:pk>/resolve/": post(LEAD),
    "progress/hit-rate/": get(MANAGER),
    "progress/audit/": both(MANAGER, LEAD) | {"DELETE": LEAD},
    "progress/test-check/": both(MANAGER, LEAD),
    "progress/agreement/": get(MANAGER),
    "progress/reviewers/": get(MANAGER),
    "progress/annotators/": get(MANAGER),
    "progress/changes/": get(MANAGER),
    "calls/": both(MANAGER),
    "calls/<int:pk>/": {"GET": MANAGER, "DELETE": LEAD},
    "calls/<int:pk>/ratings/": post(MEMBER),
    "insights/": both(MANAGER),
    "insights/csv/": get(MANAGER),
    "jobs/": get(MANAGER),
    "jobs/<int:pk>/": get(MANAGER),
    "jobs/<int:pk>/cancel/": post(MANAGER),
    "jobs/<int:pk>/retry/": post(MANAGER),
    "scans/": both(MANAGER),
    "scans/<int:pk>/": {"GET": MANAGER, "PUT": MANAGER},
    "models/": both(MANAGER),
    "models/in-use/": get(MANAGER),
    "models/roll-back/": post(LEAD),
    "models/<int:pk>/": get(MANAGER),
    "models/<int:pk>/promote/": post(LEAD),
    "models/<int:pk>/download/": get(MANAGER),
    "pre-label/": post(MANAGER),
    "predict/": post(MANAGER),
    "report/": get(MANAGER),
    "report.csv": get(MANAGER),
    "report.html": get(MANAGER),
    "compare/": get(MANAGER),
    "compare/utterances/": get(MANAGER),
    "hold-out/": post(MANAGER),
    "erase-call/": post(LEAD),
    "prune/": post(LEAD),
    "delete/": post(LEAD),
}

TABLE = {
    "": get(SIGNED_IN),
    "healthz": get(ANYONE),
    "login/": both(ANYONE),
    "logout/": post(ANYONE),
    "account/": both(SIGNED_IN),
    "account/password/": both(SIGNED_IN),
    "new-project/": both(ANY_LEAD),
    **under("projects/<slug:slug>/", PROJECT_PAGES),
    "api/docs/": get(SIGNED_IN),
    "api/schema/": get(SIGNED_IN),
    "api/v1/projects/": both(SIGNED_IN, ANY_LEAD),
    **under("api/v1/projects/<slug:slug>/", PROJECT_API),
    "api/v1/review-items/<int:pk>/": get(AUTHOR),
    "api/v1/review-items/<int:pk>/verdict/": post(MEMBER),
    "api/v1/review-items/<int:pk>/skip/": {"POST": MEMBER, "DELETE": MEMBER},
    "api/v1/verdicts/<uuid:key>/": {"DELETE": AUTHOR},
    "api/v1/verdicts/<uuid:key>/mentions/": get(AUTHOR),
    "api/v1/verdicts/<uuid:key>/bulk-fix/": post(AUTHOR),
    "api/v1/bulk-fixes/<uuid:key>/": {"DELETE": AUTHOR},
    "admin/": get(ANY_MANAGER),
    "admin/login/": both(ANYONE),
    "admin/logout/": post(ANY_MANAGER),
    "admin/password_change/": both(ANY_MANAGER),
    "admin/password_change/done/": get(ANY_MANAGER),
    "admin/autocomplete/": get(NOBODY),
    "admin/jsi18n/": get(ANY_MANAGER),
    "admin/r/<path:content_type_id>/<path:object_id>/": get(NOBODY),
    **admin_of("analysisjob", add=ANY_MANAGER),
    **admin_of("job", add=NOBODY),
    **admin_of("project", add=NOBODY),
    **admin_of("scan", add=ANY_MANAGER),
    **admin_of("trainedmodel", add=ANY_MANAGER),
    **under(
        "admin/auth/user/",
        {
            "": both(ADMINISTRATOR),
            "add/": both(ADMINISTRATOR),
            "<id>/password/": both(ADMINISTRATOR),
            "<path:object_id>/history/": get(ADMINISTRATOR),
            "<path:object_id>/delete/": get(ADMINISTRATOR),
            "<path:object_id>/change/": both(ADMINISTRATOR),
            "<path:object_id>/": get(ADMINISTRATOR),
        },
    ),
    "admin/^(?P<app_label>annotator|auth)/$": get(ANY_MANAGER),
    "admin/(?P<url>.*)$": get(NOBODY),
}
