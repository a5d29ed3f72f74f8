select
    count(*) filter (change not in ('pending', 'reused')) as compared,
    count(*) filter (change = 'none') as identical,
    count(*) filter (change = 'status') as status_changed,
    count(*) filter (change = 'score') as score_changed,
    count(*) filter (recovered) as recovered,
    count(*) filter (change = 'pending') as pending,
    count(*) filter (change = 'reused') as reused
from paired
