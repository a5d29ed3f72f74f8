-- A run that discloses no name says nothing about a change.
select
    model_id,
    list_sort(list(distinct a.disclosed_model)) as names_a,
    list_sort(list(distinct b.disclosed_model)) as names_b
from a_disclosed_models as a
join b_disclosed_models as b using (model_id)
group by model_id
having names_a != names_b
order by model_id
