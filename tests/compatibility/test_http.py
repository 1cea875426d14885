"""HTTP clients and monitoring that were set up for a release keep working, as do scripts that read --json.

All tests that use the scenario stand in this file, so that parallel workers do not each play it.
"""

import pytest
from compatibility.interface import scenario
from compatibility.interface.facts import assert_kept, releases

from support.openapi import OPERATIONS, check_exchange


@pytest.mark.parametrize("release", releases("http"))
@pytest.mark.system
def test_routes_headers_errors_and_fields_are_kept(release):
    assert_kept(release, "http", scenario.describe()["http"])


@pytest.mark.parametrize("release", releases("metrics"))
def test_metrics_and_their_labels_are_kept(release):
    assert_kept(release, "metrics", scenario.describe()["metrics"])


@pytest.mark.parametrize("release", releases("json_outputs"))
def test_fields_of_json_outputs_are_kept(release):
    assert_kept(release, "json_outputs", scenario.describe()["json_outputs"])


def test_real_replies_of_every_admin_route_fit_the_openapi_document():
    replies = [reply for reply in scenario.played().replies if reply.url.path.startswith("/api/")]

    seen = {(check_exchange(reply), reply.status_code) for reply in replies}

    assert {name for name, status in seen if status == 200} == OPERATIONS.keys() - {"get_openapi_document"}
    assert {status for _, status in seen} >= {400, 401, 403, 404, 409}
