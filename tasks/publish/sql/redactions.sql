select
    kind,
    count(distinct ({sample_key})) as samples,
    sum(places) as places
from redactions
group by kind
order by kind
