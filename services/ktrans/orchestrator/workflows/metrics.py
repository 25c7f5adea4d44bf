"""What the orchestrator tells Prometheus about its jobs."""

from prometheus_client import Counter, Gauge, Histogram

from ktrans.contracts.orchestrator import JobState

BUCKETS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200)

STAGE_SECONDS = Histogram("ktrans_stage_seconds", "Time that jobs waited for a stage.", ["stage"], buckets=BUCKETS)
STAGE_CALLS = Gauge("ktrans_stage_calls", "Calls that jobs are waiting for, queued at the stage or not.", ["stage"])
STEP_SECONDS = Histogram("ktrans_step_seconds", "Time to read a job, or to render it.", ["step"], buckets=BUCKETS)
CHECKPOINTS = Counter("ktrans_checkpoints", "Looks for a finished step's result.", ["step", "result"])
VIDEO_SECONDS = Counter("ktrans_video_seconds", "Video that jobs have rendered.")
TRACKS = Counter("ktrans_tracks", "Tracks that jobs have read.")
PAINTED_TRACKS = Counter("ktrans_generator_tracks", "Those of them that the generator painted.")
FLAGGED_TRACKS = Counter("ktrans_flagged_tracks", "Those of them that have a doubt.")
ENDED = Counter("ktrans_runs_ended", "Runs of jobs, by the state in which they left the job.", ["state"])
RETRIES = Counter("ktrans_step_retries", "Steps that failed because a service did not answer.")
TAKEOVERS = Counter("ktrans_takeovers", "Jobs that were taken from a silent orchestrator.")
JOBS = Gauge("ktrans_jobs", "Jobs in the whole cluster. Every orchestrator reports the same.", ["state"])
OLDEST_QUEUED = Gauge("ktrans_oldest_queued_seconds", "How long the oldest queued job has waited.")

for _state in (JobState.IN_REVIEW, JobState.DONE, JobState.FAILED):
    ENDED.labels(_state.name.lower())
