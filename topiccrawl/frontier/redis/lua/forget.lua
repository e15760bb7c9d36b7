-- Deletes what the ranker has learned.
call('DEL', 'knowledge')
