-- How many workers are alive.
return call('ZCOUNT', 'workers', now, '+inf')
