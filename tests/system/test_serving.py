import httpx
import psutil


def test_the_server_listens_on_loopback_and_prints_a_first_password_that_works(install, page):
    app = install()
    server = app.serve()
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
    assert "Cannot listen" in app.attempt("serve", "--port", app.port).stderr

    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{app.url}/api/docs/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(app.log.read_text().split("Password: ")[1].split()[0])
    page.get_by_role("button", name="Sign in").click()
    page.get_by_text("/review/next/").wait_for(timeout=120_000)
    assert [url for url in requested if not url.startswith((app.url, "data:"))] == []


def test_behind_a_tls_proxy_the_settings_are_safe(install):
    app = install(PUBLIC_URL="https://tagmend.example.com")
    assert "no issues" in app.run("check", "--deploy", "--fail-level", "WARNING")
    app.serve()

    def get(**headers):
        headers = {"Host": "tagmend.example.com"} | headers
        return httpx.get(f"{app.url}/login/", headers=headers, trust_env=False)

    assert get().headers["Location"] == "https://tagmend.example.com/login/"
    proxied = get(**{"X-Forwarded-Proto": "https"})
    assert "Secure" in proxied.headers["Set-Cookie"]
    assert "max-age" in proxied.headers["Strict-Transport-Security"]
    assert get(Host="other.example.com").status_code == 400
