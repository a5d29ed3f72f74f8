"""What graders and the adjudicator are shown."""
