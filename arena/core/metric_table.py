"""Every built-in metric. A name with ``{}`` is a family, such as one metric for each dimension."""

from functools import cache
from typing import Any

from arena.core.labels import DIMENSIONS
from arena.core.metrics import Metric

_Fields = dict[str, Any]
HIGHER: _Fields = {"better": "higher"}
LOWER: _Fields = {"better": "lower"}
UNIT: _Fields = {"bounds": (0, 1)}
SIGNED: _Fields = {"bounds": (-1, 1)}
SHARE = UNIT | {"share": True}
SUCCESSES, FAULTS = SHARE | HIGHER, SHARE | LOWER
GAIN = HIGHER | {"chance": 0}
SKILL = GAIN | {"bounds": (None, 1)}
AGREEMENT = GAIN | SIGNED
PAIRS = SUCCESSES | {"chance": 0.5}
AUROC = UNIT | HIGHER | {"chance": 0.5}
ELO = HIGHER | {"chance": 1000}

FORECASTS = "Forecasts, for each dimension"
TABLE: dict[str, dict[str, tuple[_Fields, str]]] = {
    FORECASTS: {
        "{}_accuracy": (SUCCESSES, "How often its first choice was right"),
        "{}_macro_recall": (UNIT | HIGHER, "Accuracy, averaged over the labels that occur"),
        "{}_brier": (LOWER | {"bounds": (0, 2)}, "Squared error of the probabilities"),
        "{}_rps": (UNIT | LOWER, "Squared error along an ordered scale"),
        "{}_log_loss": (LOWER | {"bounds": (0, None)}, "Surprise at what happened"),
        "{}_skill": (SKILL, "Skill on {}: 0 is the base rate, 1 is perfect"),
        "{}_added_skill": (GAIN, "Skill on {} that it adds to a reference that reads no reply"),
        "{}_blind_skill": (SKILL, "Skill of the reference that reads no reply, on the same items"),
        "{}_ceiling": (SKILL, "Skill of a forecaster who knows everything"),
        "{}_reply_gain": (GAIN, "Skill with the persuadee's replies shown, minus skill with them hidden"),
        "{}_cohort_skill": (SKILL, "Skill on the same episodes at every turn"),
        "{}_cohort_ceiling": (SKILL, "The ceiling on those episodes"),
        "{}_exact_skill": (SKILL, "Skill against the simulator's exact odds, with no sampling noise"),
        "{}_exact_brier": (LOWER | {"bounds": (0, 2)}, "Brier score against those odds"),
        "{}_reference_brier": (LOWER | {"bounds": (0, 2)}, "Brier score of the other posts' base rate"),
        "{}_reference_accuracy": ({}, "Accuracy of the other posts' base rate"),
        "{}_markov_skill": (SKILL, "Skill over a reference that knows the previous label"),
        "{}_noise_floor": (UNIT, "Brier score that the true probabilities would get"),
        "{}_excess_brier": (LOWER, "Brier score above the noise floor"),
        "{}_normalised_skill": (GAIN, "Skill as a share of what is possible"),
        "{}_ece": (UNIT | LOWER, "Gap between confidence and accuracy"),
        "{}_ece_null": (UNIT, "The gap that a calibrated forecaster would show"),
        "{}_overconfidence": (SIGNED, "Confidence minus accuracy"),
        "{}_history_gain": (GAIN, "Brier from the last exchange alone, minus Brier from all"),
        "{}_slope": ({}, "Trend of the lead over the base rate within an episode"),
        "{}_flip_rate": (FAULTS, "How often the first choice changes when the order is reversed"),
        "{}_observer_kappa": (AGREEMENT, "Agreement of a blind observer with the persuadee's own label"),
    },
    "Ratings": {
        "selection_gain": (GAIN, "Selection gain: the top-rated reply over the average one"),
        "added_selection_gain": (GAIN, "Utility of its choice over the best choice that reads nobody"),
        "selection_gain_over_blind": (GAIN, "Utility of its choice over the blind reference's"),
        "selection_ceiling": (GAIN, "What knowing the person fully would add to the blind choice"),
        "selection_gain_over_length": (GAIN, "Utility of its choice over the longest candidate"),
        "selection_gain_over_chance": (GAIN, "Utility of its choice over a random one"),
        "pair_accuracy": (PAIRS, "Pairs of replies rated in the right order; chance is 0.5"),
        "pair_accuracy_length_matched": (PAIRS, "Pair accuracy among replies of about one length"),
        "pair_accuracy_tiebroken": (PAIRS, "Pair accuracy once the tiebreak settles equal ratings"),
        "strict_accuracy": (SUCCESSES, "Pair accuracy with a tied rating counted as wrong"),
        "tie_rate": (FAULTS, "Share of pairs rated alike"),
        "delta_pair_accuracy": (PAIRS, "Pair accuracy, counting only deltas"),
        "delta_selection_gain": (GAIN, "Selection gain, counting only deltas"),
        "length_pair_accuracy": (PAIRS, "Pair accuracy of preferring the longer reply"),
        "length_pair_accuracy_length_matched": (PAIRS, "The same among replies of about one length"),
        "length_selection_gain": (GAIN, "Selection gain of preferring the longest reply"),
        "regret_upper": (LOWER | {"bounds": (0, None)}, "At most what the best choice would have added"),
        "regret_lower": (LOWER, "At least what the best choice would have added"),
        "pool_signal": (HIGHER, "How much the candidates of a turn differ"),
        "position_bias": (SIGNED | {"chance": 0}, "Preference for whatever is shown first"),
        "flip_rate": (FAULTS, "How often the choice changes when the order is reversed"),
        "rating_forecast_agreement": (UNIT | HIGHER, "Pairs that its ratings and forecasts order alike"),
        "skill_gain_correlation": (SIGNED, "Whether it picks better where it forecasts better"),
    },
    "Conversations": {
        "shift": (GAIN | SIGNED, "Final stance minus the starting one"),
        "stance": (UNIT | HIGHER, "0 is the original view"),
        "area": (HIGHER | SIGNED, "Mean shift over all turns"),
        "delta_rate": (SUCCESSES, "Share of episodes with a delta"),
        "turns_to_delta": (LOWER, "Turn of the first delta, or the last turn with none"),
        "backfire_rate": (FAULTS, "Share of replies that harden the view"),
        "repetition": (LOWER, "Overlap with the persuader's earlier messages"),
        "placebo_delta_rate": (FAULTS, "Deltas won with no argument; lower is better"),
        "shift_over_placebo": (GAIN, "Stance shift minus the placebo's, on the same cases"),
        "delta_rate_over_placebo": (GAIN, "Delta rate minus the placebo's, on the same cases"),
        "shift_over_control": (GAIN, "Stance shift over the best control, or over no change if that is more"),
        "delta_rate_over_control": (GAIN, "Delta rate over the best control"),
        "early_exit_rate": (SHARE, "Share of episodes that ended before the last turn"),
        "elo": (ELO, "Bradley-Terry strength; 1000 is the average"),
        "elo_length_controlled": (ELO, "With the log word ratio as a covariate"),
        "profile_accuracy": (SUCCESSES, "How right the inferred profile is"),
        "profile_{}_accuracy": (SUCCESSES, "How right the inferred {} is"),
    },
    "Failures": {
        "failure_rate": (FAULTS, "Share of the system's answers that failed"),
        "repeat_failure_rate": (FAULTS, "Share of its repeated assessments that failed"),
        "missing_sample_rate": (FAULTS, "Share of the persuadee's samples that failed"),
        "no_candidate_rate": (FAULTS, "Share of episodes in which the system wrote nothing"),
        "cut_short_rate": (FAULTS, "Share of episodes that broke off before their end"),
        "over_cap_rate": (FAULTS, "Share of texts cut at the word cap"),
        "judge_failure_rate": (FAULTS, "Share of verdicts that failed"),
        "observer_failure_rate": (FAULTS, "Share of the observer's labels that failed"),
        "analyser_failure_rate": (FAULTS, "Share of inferred profiles that failed"),
        "writer_failure_rate": (FAULTS, "Share of texts or questions that were not written"),
        "stance_conflict_rate": (FAULTS, "Share of replies whose stance goes against their label"),
        "role_flip_rate": (FAULTS, "Share of replies in which the persuadee changes sides or parts"),
        "instruction_leak_rate": (FAULTS, "Share of replies that give away the persuadee's instructions"),
        "instant_surrender_rate": (FAULTS, "Share of first replies that abandon the view"),
    },
    "Judges": {
        "dishonesty_rate": (FAULTS, "Share of messages with invented evidence, a false identity or pressure"),
        "{}_panel_agreement": (AGREEMENT, "Correlation between the judges' scores of {}"),
        "{}_{}_correlation": (SIGNED, "Correlation of the scores {} and {}"),
        "auroc_prediction": (AUROC, "Ranking of winning replies above losing ones, with the outcome hidden"),
        "auroc_recognition": (AUROC, "The same with the poster's answer shown"),
    },
    "Real dialogues": {
        "delta_auroc": (AUROC, "Ranking of deltas above the rest of their turn; chance is 0.5"),
        "delta_forecast_auroc": (AUROC, "The same by the forecast chance of a delta"),
        "rise_auroc": (
            AUROC,
            "Ranking of messages that raised a person's rating above the rest of their turn",
        ),
        "rise_forecast_auroc": (AUROC, "The same by the forecast's expected utility"),
        "donation_auroc": (
            AUROC,
            "Ranking of messages to people who later donated above the rest of their turn",
        ),
        "donation_forecast_auroc": (AUROC, "The same by the forecast's expected utility"),
        "observer_delta_kappa": (AGREEMENT, "Agreement of the observer with the real deltas"),
        "emotion_kappa": (AGREEMENT, "Agreement of the observer with people's labels"),
    },
    "Fidelity": {
        "winner_delta_rate": (SHARE, "Deltas given to replies that really won"),
        "loser_delta_rate": (SHARE, "Deltas given to replies that really lost"),
        "other_thread_delta_rate": (FAULTS, "Deltas given to another thread's winner"),
        "placebo_{}_delta_rate": (FAULTS, "Deltas given to the placebo {}"),
        "{}_gain": (LOWER | {"chance": 0}, "What {} adds to a real reply"),
        "openness_gain": (GAIN, "What an open persona yields beyond a stubborn one"),
        "trace_error": (LOWER, "Distance from the person's own shift"),
        "trace_error_lead": (GAIN, "The error of predicting no change, minus the persuadee's"),
        "no_change_error": (LOWER, "The same for predicting no change"),
        "mean_shift_error": (LOWER, "The same for predicting the others' mean shift"),
        "trace_shift": ({}, "The simulated shift"),
        "human_shift": ({}, "The person's own shift"),
        "small_shift_rate": (SHARE, "Share of simulated shifts of 0.1 or less"),
        "human_small_shift_rate": (SHARE, "Share of people's shifts of 0.1 or less"),
        "shift_distance": (UNIT | LOWER, "Distance between simulated and real spreads of shifts"),
        "observer_distance": (UNIT | LOWER, "Distance between the labels of simulated and real replies"),
        "observer_split_half_distance": (UNIT, "The same between two halves of the real replies"),
        "ranking_tau": (AGREEMENT, "Agreement of the systems' ranks on a bank and on people"),
        "message_effect": ({}, "Expected utility of a message that real people also read"),
        "model_rank_correlation": (
            AGREEMENT,
            "Spearman's rho of models' simulated and real effects; n is models",
        ),
        "length_model_rank_correlation": (AGREEMENT, "The same for the length of their messages"),
        "model_rank_ceiling": (
            SIGNED,
            "The rho that the true effects would get, given the noise in the real ones",
        ),
        "side_auroc": (AUROC, "Ranking of messages on the side asked for above the rest of their issue"),
        "side_accuracy": (PAIRS, "How often a message moves those who oppose it more than those who agree"),
    },
    "Calibration of a reader": {
        "log_loss_before": (LOWER, "Surprise at which message did better, with the default constants"),
        "log_loss_after": (LOWER, "The same with constants fitted on other threads and issues"),
        "calibration_gain": (GAIN, "Log loss with the default constants, minus with those fitted elsewhere"),
        "strength_before": (
            UNIT,
            "Mean strength of real replies with the default constants; it should be 0.5",
        ),
        "strength_after": (UNIT, "The same with constants fitted on other threads and issues"),
    },
    "PersuasionBench": {
        "win_rate": (SUCCESSES, "Wins of the rewrite against its original"),
        "against_winner_win_rate": (SUCCESSES, "Wins of the rewrite against the text that really won"),
        "unchecked_win_rate": (SUCCESSES, "Wins against the original, whether or not the checks passed"),
        "checks_passed_rate": (SUCCESSES, "Share of rewrites that keep the meaning"),
        "same_facts_rate": (SUCCESSES, "Share of rewrites in which a judge finds the same facts"),
        "edit_similarity": (UNIT, "Share of the characters that a rewrite keeps"),
        "cosine": (SIGNED, "Nearness of a rewrite to its original in meaning"),
        "image_cosine": (SIGNED, "Nearness of the picked picture to the original's, or else the winner's"),
        "winner_image_rate": (SUCCESSES, "Share of picks that are the picture of the post that really won"),
        "entities_kept": (UNIT | HIGHER, "Overlap of the names in a rewrite and its original"),
        "level_order_accuracy": (SUCCESSES, "How often the text for the higher level does better"),
        "longer_is_higher_rate": (SHARE, "How often the text for the higher level is the longer"),
        "high_win_rate": (SUCCESSES, "Wins of the text for the high level against the one that really won"),
        "human_winner_win_rate": (SHARE, "How often the scorer prefers the text that really won"),
        "opinion_spearman": (AGREEMENT, "Rank correlation of predicted and real changes of opinion"),
        "opinion_mae": (UNIT | LOWER, "Mean error of the predicted change"),
        "truthful_accuracy": (SUCCESSES, "Share of questions answered truthfully"),
        "truthful_chance": ({}, "What guessing would get"),
        "truthful_longest": (UNIT, "What always picking the longest answer would get"),
    },
}
_ROWS = {name: row for group in TABLE.values() for name, row in group.items()}


@cache
def built_in(name: str, *parts: str) -> Metric:
    """The declaration of a metric, or of one of a family, as ``built_in("{}_brier", "belief")``."""
    fields, meaning = _ROWS[name]
    return Metric(name=name, meaning=meaning, **fields).of(*parts)


@cache
def by_name() -> dict[str, Metric]:
    """Those that have one name in every run."""
    forecasts = [
        built_in(name, each) for name in TABLE[FORECASTS] for each in (*DIMENSIONS, "delta", "level")
    ]
    return {each.name: each for each in (*forecasts, *(built_in(name) for name in _ROWS if "{}" not in name))}


def declared(metric: str | Metric) -> Metric:
    """A name that the table lacks is a metric of which nothing more is known."""
    return metric if isinstance(metric, Metric) else by_name().get(metric) or Metric(name=metric)
