"""Work on pixels that the stages share."""
