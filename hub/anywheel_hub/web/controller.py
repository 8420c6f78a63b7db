"""The page that turns a phone into a controller, and the Android app when the hub was given one."""

from aiohttp import web

from anywheel_hub.phrases import say
from anywheel_hub.web.files import file_response
from anywheel_hub.web.site import Site

_APK_PATH = "/anywheel.apk"
_APK_HEADERS = {
    "Content-Type": "application/vnd.android.package-archive",
    "Content-Disposition": 'attachment; filename="anywheel.apk"',
}


def add_routes(app: web.Application, site: Site) -> None:
    async def page(_: web.Request) -> web.Response:
        return file_response("controller/index.html")

    async def offers(_: web.Request) -> web.Response:
        ports = {"http_port": site.join.port, "https_port": site.join.https_port}
        return web.json_response({"v": 1, **ports, "apk": _APK_PATH if site.apk else None})

    async def apk(_: web.Request) -> web.FileResponse:
        if site.apk is None:
            raise web.HTTPNotFound(text=say("error.no_app"))
        return web.FileResponse(site.apk, headers=_APK_HEADERS)

    app.router.add_get("/", page)
    app.router.add_get("/offers.json", offers)
    app.router.add_get(_APK_PATH, apk)
