-- The statistics that several views share. docs/method.md explains them.

-- The 97.5th percentile of Student's t: a table, then the expansion of Abramowitz and Stegun 26.7.5.
create macro t_critical(df) as case
    when df <= 10 then [
        12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818,
        2.4469119, 2.3646243, 2.3060041, 2.2621572, 2.2281389
    ][df]::double
    else 1.959964 + 2.372271 / df + 2.822499 / df ** 2 + 2.555850 / df ** 3 + 1.589534 / df ** 4
end;

-- P(|T| > tan(angle) * sqrt(df)), by the finite series of Abramowitz and Stegun 26.7.3 and 26.7.4.
create macro t_tails(angle, df) as
    1 - (df % 2) * 2 * angle / pi() - sin(angle) / sqrt(pi()) * list_sum(list_transform(
        range(df % 2, df - 1, 2),
        lambda k: exp(lgamma((k + 1) / 2) - lgamma(k / 2 + 1)) * cos(angle) ** k
    ));

-- Degrees of freedom stop at 200, which keeps the series short and errs towards a larger p.
create macro two_sided_p(t, df) as case
    when t is not null
    then greatest(0, t_tails(atan(abs(t) / sqrt(least(df, 200))), least(df, 200)))
end;

-- The rows of `tests` with `p_value`: their `raw_p`, Holm-corrected within each `family`.
create macro holm(tests) as table
    with stepped as (
        select *, raw_p * (count(raw_p) over kin - rank() over (kin order by raw_p) + 1) as step_p
        from query_table(tests)
        window kin as (partition by family)
    )
    select
        * exclude (step_p),
        if(raw_p is null, null, least(1, max(step_p) over up_to_here)) as p_value
    from stepped
    window up_to_here as (partition by family order by raw_p);

create macro ratio(part, whole) as part / nullif(whole, 0);

-- Unlike least and greatest, this keeps a null.
create macro clip(x, low, high) as case when x < low then low when x > high then high else x end;

-- Negative claims can take a response below 0, but not a mean.
create macro not_negative(x) as if(x < 0, 0, x);

-- The aggregates below take one row per item: the `total` of its `n` observations, null if none.
create macro item_mean(total, n) as ratio(sum(total), sum(n));

create macro squared_residuals(total, n) as greatest(
    0,
    sum(total * total) - 2 * item_mean(total, n) * sum(total * n)
    + item_mean(total, n) ** 2 * sum(n * n)
);

-- Clustered by item, and at least 1.5 steps of the scale over the number of items.
create macro standard_error(total, n, step) as case when count(total) >= 3 then greatest(
    sqrt(count(total) / (count(total) - 1) * squared_residuals(total, n)) / sum(n),
    1.5 * step / count(total)
) end;

-- Half the width of the 95% interval.
create macro margin(total, n, step) as
    t_critical(count(total) - 1) * standard_error(total, n, step);

-- The mean had each of the `absent` observations been `extreme`.
create macro bound(total, n, absent, extreme) as
    ratio(coalesce(sum(total), 0) + extreme * sum(absent), sum(n) + sum(absent));

-- Prediction-powered inference: the mean of each `family` of `observations`, corrected by a sample.
-- A row is a response, with its `item_id`, `first_value`, `second_value` if it was drawn, the
-- scale's `step`, and `is_graded`, which is false where a key gave the value and cannot be wrong.
create macro corrected(observations) as table
    with centred as (
        select
            family, item_id, step,
            second_value - first_value as gap,
            count(gap) over kin as drawn,
            count(*) filter (is_graded) over kin as graded,
            graded / count(*) over kin as graded_share,
            avg(first_value) over kin + graded_share * avg(gap) over kin as estimate,
            (first_value - avg(first_value) over kin) / count(*) over kin as first_part,
            coalesce(graded_share * ratio(gap - avg(gap) over kin, drawn), 0) as second_part
        from query_table(observations)
        window kin as (partition by family)
    ),

    residuals as (
        select
            family,
            any_value(estimate) as estimate,
            any_value(step) as step,
            any_value(graded_share * sqrt(1 - ratio(drawn, graded))) as unchecked,
            count(gap) > 0 as is_drawn,
            sum(first_part + second_part) as both_parts,
            sum(second_part) as second_part
        from centred
        group by family, item_id
    ),

    variances as (
        select
            family,
            any_value(estimate) as estimate,
            count(*) filter (is_drawn) as drawn_items,
            ratio(drawn_items, drawn_items - 1) * sum(both_parts ** 2) as of_both,
            ratio(drawn_items, drawn_items - 1) * sum(second_part ** 2) as of_second,
            ratio(1.5 * any_value(step * unchecked), drawn_items) ** 2 as second_floor,
            (1.5 * any_value(step) / count(*)) ** 2 as floor
        from residuals
        group by family
    )

    select
        family,
        estimate,
        case when drawn_items >= 3 then t_critical(drawn_items - 1)
            * sqrt(greatest(of_both + greatest(0, second_floor - of_second), floor))
        end as margin
    from variances;

-- The three below take two lists of shares, which add up to 1, in the same order.
create macro total_variation(p, q) as list_sum(list_transform(p, lambda x, i: abs(x - q[i]))) / 2;

create macro js_distance(p, q) as sqrt(greatest(0, list_sum(list_transform(p, lambda x, i:
    x * log2(if(x > 0, 2 * x / (x + q[i]), 1)) + q[i] * log2(if(q[i] > 0, 2 * q[i] / (x + q[i]), 1))
)) / 2));

-- `gaps` holds the distance from each value to the next. It is null without values.
create macro wasserstein(p, q, gaps) as list_sum(list_transform(
    gaps, lambda gap, i: gap * abs(list_sum(p[:i]) - list_sum(q[:i]))
));

-- The lower (`side` -1) or upper (1) end of Wilson's 95% interval for a `share` of `n` independent trials.
create macro wilson(share, n, side) as clip(
    (share + 1.920729 / n + side * 1.959964 * sqrt(share * (1 - share) / n + 0.960365 / n ** 2))
    / (1 + 3.841459 / n),
    0, 1
);

-- Unlike greatest, this keeps a null.
create macro floored(x, lowest) as case when x < lowest then lowest else x end;

-- The variance of a mean over units and members, such as items and names, that both could have been
-- others (Clark 1973). Noise `of_both` is in each part, so only the members' excess is added.
-- A few units can agree by chance, so it is at least the members' own.
create macro two_way_variance(of_units, of_members, of_both, members_df) as case
    when of_units is not null
        then greatest(of_units + coalesce(floored(of_members - of_both, 0), 0), of_members)
    when members_df >= 2 then of_members
end;

-- Satterthwaite's degrees of freedom for that variance, and at least the fewer of the two parts'.
create macro two_way_df(variance, of_units, units_df, of_members, members_df) as greatest(1, case
    when of_members is null then units_df
    when of_units is null then members_df
    else greatest(
        least(units_df, members_df),
        round(ratio(variance ** 2, of_units ** 2 / units_df + of_members ** 2 / members_df))
    )
end)::bigint;

-- The two-sided p of an estimate's distance from `origin`, given the end of its interval on that side.
create macro p_from_interval(estimate, origin, near_end, items) as two_sided_p(
    t_critical(items - 1) * ratio(estimate - origin, abs(estimate - near_end)), items - 1
);
