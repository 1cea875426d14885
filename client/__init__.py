"""For an agent's own code: tags its model calls with a session and a role, and reports the session's score."""

from .blocks import Session, current_session, role, session
from .reports import ReportError

__all__ = ["ReportError", "Session", "current_session", "role", "session"]
