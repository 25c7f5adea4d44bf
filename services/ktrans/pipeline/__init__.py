"""One job, from video to video. It knows no server."""
