select item_id, a_items.text as text_a, b_items.text as text_b
from a_items
join b_items using (item_id)
where a_items.text != b_items.text
order by b_items.ordinal
