"""Private. The far side of `running.sandbox`: a separate process that starts programs.

It runs without site-packages and starts once a submission, so it imports as little as it can.
"""
