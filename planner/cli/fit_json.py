"""A pilot's result as the JSON fields of `fit`."""

from dataclasses import asdict
from typing import Any

from planner.pilot.history import History
from planner.pilot.resampling.intervals import index_intervals, scale_interval
from planner.pilot.result import PilotResult
from planner.present.finding import Finding
from planner.present.pilot.rows import how_read


def result_data(result: PilotResult, findings: list[Finding], notes: list[str]) -> dict[str, Any]:
    fit = result.fit
    if result.published:
        of_table = {"published": True, "values": len(result.published.shares), "scale": fit.scale}
        return of_table | {"index": result.index, "exponent": result.index + 1, "notes": notes} | _prior(result)
    data: dict[str, Any] = {
        "column": fit.pilot.column or None,
        "values": fit.rows.total,
        "left_out": [{"row": item.row, "reason": item.reason.words} for item in result.left_out],
        "model": result.settings.model,
        "scale": fit.scale,
        "scale_rule": fit.scale_rule,
        "n": fit.n,
        "index": result.index,
        "exponent": result.index + 1,
        "kind": fit.kind,
        "counts": fit.counts,
        "step": fit.step,
        "capped": fit.capped,
        "effective_n": fit.effective_n,
        "design_effect": fit.design_effect,
        **_precision(result),
        "headline": result.headline._asdict(),
        "p_value": result.p_value,
        "verdict": result.verdict,
        "rows": how_read(result) or None,
        "notes": notes,
        "findings": [
            {
                "kind": found.kind,
                "gravity": found.severity,
                "text": found.text,
                "mend": dict(found.mends[0].settings) if found.mends else {},
            }
            for found in findings
        ],
        "thresholds": [asdict(row) | {"index": row.index} for row in result.thresholds],
    }
    if (rivals := result.rivals) is not None:
        data["rivals"] = {key: asdict(rivals)[key] for key in ("lognormal", "cut_off", "bound")} | {"best": rivals.best}
    if result.goodness:
        data["goodness"] = asdict(result.goodness)
    if rate := result.rate:
        keys = ("events_per_year", "rate_from", "rate_basis", "held", "years", "trend")
        of_years = {key: getattr(rate.yearly, key) for key in ("covers", "counts", "year", "variance_over_mean")}
        of_rate = {key: getattr(rate, key) for key in keys} | of_years | {"average": rate.rates["average"]}
        data |= {"events_per_year": rate.events_per_year, "rate": of_rate | {"by_basis": rate.rates}}
    if result.history:
        data |= _history(result.history)
    return data | _prior(result)


def _prior(result: PilotResult) -> dict[str, Any]:
    if not (result.prior and (summary := result.summary)):
        return {}
    shares = {key: value for key in ("tail_share", "mean_below") if (value := getattr(summary, key)) is not None}
    return shares | {"prior": {"family": "gamma", **result.prior._asdict(), "design_effect": summary.design_effect}}


def _precision(result: PilotResult) -> dict[str, Any]:
    fit, resampled = result.fit, result.resampled
    parameters = fit.estimate.parameters(fit.options.confidence)
    data: dict[str, Any] = {
        "se": {"asymptotic": fit.se, "bootstrap": resampled.se if resampled and "index" in parameters else None},
        "intervals": index_intervals(fit, resampled),
        "ks": fit.ks if fit.options.is_strict else None,
        "scale_interval": scale_interval(fit),
    }
    if fit.law.IS_BOUNDED:
        data["upper"] = result.settings.upper
    if resampled:
        data["bootstrap"] = {"resamples": resampled.resamples, "failed": resampled.failed, "seed": resampled.seed}
    if len(parameters) > 1:
        own: dict[str, Any] = data.setdefault(fit.law.KEY, {"pareto_p_value": fit.estimate.pareto_p_value})
        for place, (key, parameter) in enumerate(parameters.items()):
            data[key] = parameter.value
            own |= {key: parameter.value, f"{key}_se": parameter.se, f"{key}_interval": parameter.interval}
            if resampled:
                data["bootstrap"][f"{key}_se"] = resampled.errors[place]
    return data


def _history(history: History) -> dict[str, Any]:
    return {
        "groups": [
            {"group": group.name, "scale": group.scale, "n": group.n, "index": group.index, "interval": group.interval}
            for group in history.groups
        ],
        "history": {
            "latest": history.latest if history.are_times else None,
            "variance": history.variance,
            "skipped": [{"group": name, "reason": reason} for name, reason in history.skipped],
        },
    }
