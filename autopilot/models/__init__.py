from autopilot.models.decisions import Decision, Review, Verdict

__all__ = ["Decision", "Review", "Verdict"]
