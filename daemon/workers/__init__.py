"""What runs in each worker process, beside the jobs that it takes and the results that it gives.

Actors import these modules too, so each engine imports its heavy libraries only as it loads.
"""
