"""Who may call the routes under /api."""

from fastapi import APIRouter, Depends, Request

from ..router.asgi import headers_of
from ..router.client_api import known_agent
from ..router.gateway import Gateway


def admin_router(gateway: Gateway) -> APIRouter:
    """Its routes need the admin key, and an `{agent}` in their path must be in the config."""

    async def admit(request: Request) -> None:
        gateway.access.check_admin(headers_of(request.scope))
        if "agent" in request.path_params:
            known_agent(gateway, request.path_params["agent"])

    return APIRouter(prefix="/api", dependencies=[Depends(admit)])
