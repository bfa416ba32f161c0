"""The event file, and the loop that joins the schedule, the referees and the store."""
