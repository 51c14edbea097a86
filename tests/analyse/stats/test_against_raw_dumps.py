"""The overview of secp256k1, against plain computations on its JSON that share no code with pullbook."""

import json
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from sites import html, text

NOW = datetime(2026, 8, 22, 8, 0, 9, tzinfo=UTC)
DAY = timedelta(days=1)
APPROVAL = re.compile(r"^(?:re-?|ut|t|tested |code.review )*ACK\b(.*)|^LGTM", re.IGNORECASE | re.MULTILINE)


def moment(time):
    return datetime.fromisoformat(time) if time else None


def login(record):
    return (record.get("user") or record.get("actor") or {}).get("login")


def is_bot(name):
    return name == "Copilot" or (name or "").endswith(("[bot]", "Bot"))


def is_person(name):
    return name not in (None, "ghost") and not is_bot(name)


class Raw:
    def __init__(self, file):
        dump = json.loads(file.read_text("utf-8"))
        self.fields = dump[dump["type"]]
        self.author = login(self.fields)
        self.opened, self.closed, self.merged = (
            moment(self.fields.get(f"{name}_at")) for name in ("created", "closed", "merged")
        )
        self.events = []
        latest = self.opened
        for each in dump["events"]:
            when = each.get("submitted_at") or each.get("created_at") or each.get("committer", {}).get("date")
            self.events.append(each | {"at": max(latest, moment(when) or latest)})
            latest = latest if each["event"] == "committed" else self.events[-1]["at"]
        for each in dump.get("comments", ()):
            self.events.append(each | {"event": "inline", "at": moment(each["created_at"])})
        self.events.sort(key=lambda each: each["at"])
        changes = self.of_kind("ready_for_review", "convert_to_draft")
        if changes:
            self.start = changes[0]["at"] if changes[0]["event"] == "ready_for_review" else self.opened
        else:
            self.start = None if self.fields.get("draft") else self.opened
        spoken = self.of_kind("commented", "reviewed", "inline")
        # A coding agent works for whoever is assigned.
        own = (
            [each["login"] for each in self.fields["assignees"]]
            if self.author == "Copilot"
            else [self.author]
        )
        self.answers = [each for each in spoken if is_person(login(each)) and login(each) not in own]

    def of_kind(self, *kinds):
        return [each for each in self.events if each["event"] in kinds]


@pytest.fixture(scope="module")
def pulls(secp256k1):
    return [Raw(file) for file in secp256k1.glob("pulls/*.json")]


@pytest.fixture(scope="module")
def issues(secp256k1):
    return [Raw(file) for file in secp256k1.glob("issues/*.json")]


@pytest.fixture(scope="module")
def maintainers_words(pulls):
    merges = [each for pull in pulls for each in pull.of_kind("merged")]

    def of(pull, known_at=NOW):
        mergers = {login(each) for each in merges if each["at"] <= known_at}
        requests = [each for each in pull.of_kind("review_requested") if login(each) != pull.author]
        known = mergers | {(each.get("requested_reviewer") or {}).get("login") for each in requests}
        insiders = ("OWNER", "MEMBER", "COLLABORATOR")
        return [
            each for each in pull.answers if each["author_association"] in insiders or login(each) in known
        ]

    return of


@pytest.fixture(scope="module")
def page(secp256k1_site):
    return secp256k1_site / "bitcoin-core/secp256k1/index.html"


def table(page, title):
    figure = next(each for each in html(page).css("figure") if each.text().strip().startswith(title))
    return [[cell.text() for cell in row.css("th, td") if cell.text()] for row in figure.css("tbody tr")]


def day(words):
    return datetime.strptime(words, "%d %b %Y").date()


def share(outcomes):
    return (
        f"{int(100 * sum(outcomes) / len(outcomes) + 0.5)}% of {len(outcomes)}"
        if len(outcomes) >= 10
        else "–"
    )


def test_every_share_and_its_size(page, pulls):
    def period(end):
        answered, finished = [], []
        for pull in (pull for pull in pulls if not is_bot(pull.author)):
            if end - 90 * DAY < pull.opened <= min(end, NOW - 14 * DAY):
                finished.append(bool(pull.closed) and pull.closed - pull.opened <= 14 * DAY)
            if pull.start and end - 90 * DAY < pull.start <= min(end, NOW - 2 * DAY):
                limit = pull.start + 2 * DAY
                in_time = any(pull.start <= each["at"] <= limit for each in pull.answers)
                if in_time or not pull.closed or pull.closed > limit:
                    answered.append(in_time)
        return [share(answered), share(finished)]

    expected = [period(NOW - back * 90 * DAY) for back in range(7, -1, -1)]
    assert [row[1:] for row in table(page, "Handled in time")] == expected
    before, latest = expected[-2:]
    assert re.findall(r"\d+% of \d+", text(page, ".quotable")) == [latest[0], before[0], latest[1], before[1]]


def test_the_backlog_of_every_week(page, pulls, issues):
    def open_on(date, items):
        return sum(
            each.opened.date() <= date and not (each.closed and each.closed.date() <= date) for each in items
        )

    weeks = table(page, "Backlog")
    assert len(weeks) > 100
    assert weeks == [[on, str(open_on(day(on), pulls)), str(open_on(day(on), issues))] for on, _, _ in weeks]


def test_the_counts_of_every_month_and_of_the_last_30_days(page, pulls, issues):
    opened = Counter(f"{pull.opened:%b %Y}" for pull in pulls)
    merged = Counter(f"{pull.merged:%b %Y}" for pull in pulls if pull.merged)
    months = table(page, "Pull requests opened and merged")
    assert len(months) == 25
    assert months == [[month, str(opened[month]), str(merged[month])] for month, _, _ in months]
    kinds = [
        [pull.opened for pull in pulls],
        [pull.merged for pull in pulls],
        [pull.closed for pull in pulls if not pull.merged],
        [issue.opened for issue in issues],
        [issue.closed for issue in issues],
    ]
    lately = [sum(at >= NOW - 30 * DAY for at in filter(None, kind)) for kind in kinds]
    assert [int(number) for number in re.findall(r"\d+", text(page, ".recent-counts b"))] == lately


def test_what_each_reviewer_reviewed_and_has_waiting(page, pulls, maintainers_words, secp256k1_records):
    reviewed = Counter()
    for pull in pulls:
        reviewed.update({login(each) for each in maintainers_words(pull) if each["at"] >= NOW - 90 * DAY})
    set_aside = text(page.parent / "queue/index~dormant.html", ".turns")
    dormant = {int(number) for number in re.findall(r"#(\d+) by", set_aside)}
    moves = [
        each["waiting"] for each in secp256k1_records if each["waiting"] and each["number"] not in dormant
    ]
    waiting = Counter(name for move in moves if move["on"] in ("reviewers", "merger") for name in move["who"])
    rows = html(page.with_name("index~review-load.html")).css("tbody tr")
    shown = {row.css_first("th").text(): [int(cell.text()) for cell in row.css("td")[1:]] for row in rows}
    assert shown == {name: [waiting[name], reviewed[name]] for name in waiting | reviewed}


def moves_of(pull, by_maintainers):
    """The move after each event, by a cruder reading of the words than pullbook's."""
    approvals, objectors = set(), set()
    is_authors = is_draft = False
    for each in pull.events:
        kind, who, body = each["event"], login(each), each.get("body") or ""
        is_push = kind in ("committed", "head_ref_force_pushed")
        if kind in ("ready_for_review", "convert_to_draft"):
            is_draft = kind == "convert_to_draft"
        if is_push:
            approvals.clear()
        if each in by_maintainers:
            verdict = (each.get("state") or "").upper()
            in_words = APPROVAL.search(body) if kind != "inline" else None
            if verdict == "CHANGES_REQUESTED":
                objectors.add(who)
                approvals.discard(who)
                is_authors = True
            elif verdict == "APPROVED" or in_words:
                objectors.discard(who)
                approvals.add(who)
                is_authors = False
            elif re.search(rf"@(?!{pull.author}\b)\w", body) and len(body) < 200:  # it calls others in
                is_authors = False
            elif "concept ack" not in body.lower() or len(body) > 200 or "?" in body:
                is_authors = True
        elif kind == "committed" or (who == pull.author and (is_push or "body" in each or "review" in kind)):
            is_authors = False
        elif kind == "inline" and is_person(who):
            is_authors = True
        if approvals and not objectors and not is_draft:
            yield each["at"], "Waiting for the merge"
        else:
            yield each["at"], "Waiting for the author" if is_authors or is_draft else "Waiting for reviewers"


def test_where_the_time_goes(page, pulls, maintainers_words):
    recent = [
        pull for pull in pulls if not is_bot(pull.author) and pull.start and pull.start >= NOW - 90 * DAY
    ]
    hours = Counter()
    for pull in recent:
        moves = [(pull.opened, "Waiting for reviewers"), *moves_of(pull, maintainers_words(pull, pull.start))]
        hour = pull.start
        while hour < (pull.closed or NOW):
            hours[[move for at, move in moves if at <= hour][-1]] += 1
            hour += timedelta(hours=1)
    shown = {name: int(percent[:-1]) for name, percent, _ in table(page, "Where the time goes")}
    # This reading calls #1897 ready while a comment on it was open, which accounts for two points.
    assert shown == pytest.approx({name: 100 * hours[name] / hours.total() for name in hours}, abs=2.5)
    assert f"Of {len(recent)} pull requests" in text(page, ".waits")
