"""The releases of the repository that the Action runs in, as GitHub's REST API serves them."""

import itertools
import json
from urllib.parse import parse_qs, urlsplit

from fetch.fake_github import TOKEN, Answer

PATH = "/repos/acme/site/releases"
REFUSED = Answer(403, {"message": "Resource not accessible by integration"})


class FakeReleases:
    def __init__(self, github):
        self.github = github
        self.may_write = True  # only then are drafts listed
        self.releases = [{"tag_name": f"v{n}", "draft": False, "assets": []} for n in range(101)]
        self._ids = itertools.count(1)
        github.fail("GET", self._answer, times=10**6, when=lambda request: request.path.startswith(PATH))

    def assets(self):
        return [asset for release in self.releases for asset in release["assets"]]

    def _answer(self, request):
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return Answer(401)
        if request.method != "GET" and not self.may_write:
            return REFUSED
        url = urlsplit(request.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        match request.method, *url.path.removeprefix(PATH).split("/")[1:]:
            case ("GET",):
                return self._list(int(query.get("page", 1)), int(query["per_page"]))
            case ("POST",):
                upload_url = f"{self.github.url}{PATH}/{len(self.releases)}/assets{{?name,label}}"
                self.releases.append(json.loads(request.content) | {"assets": [], "upload_url": upload_url})
                return Answer(201, self.releases[-1])
            case "POST", index, "assets":
                asset = {"id": next(self._ids), "name": query["name"], "state": "uploaded"}
                asset["created_at"] = self.github.now
                self.releases[int(index)]["assets"].append(asset)
                self.github.files[f"/storage/{asset['id']}"] = Answer(200, request.content)
                return Answer(201, asset)
            case "GET", "assets", id if request.headers["accept"] == "application/octet-stream":
                return Answer(302, headers={"location": f"/storage/{id}"})
            case "DELETE", "assets", id:
                for release in self.releases:
                    release["assets"] = [asset for asset in release["assets"] if asset["id"] != int(id)]
                return Answer(204)
        return Answer(404)

    def _list(self, page, size):
        listed = [release for release in self.releases if self.may_write or not release["draft"]]
        link = f'<{self.github.url}{PATH}?per_page={size}&page={page + 1}>; rel="next"'
        body = json.dumps(listed[(page - 1) * size : page * size]).encode()
        return Answer(200, body, {"link": link} if len(listed) > page * size else {})
