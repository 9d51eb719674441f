"""Why a hero says no."""

from rules.refusal import Refusal, refusal

NO_SUCH_HERO = refusal("NOT_FOUND", "There is no such hero.", "영웅을 찾을 수 없습니다.")
HERO_EXISTS = refusal("WRONG_STATE", "This hero exists already.", "이미 존재하는 영웅입니다.")
NOT_YOUR_HERO = refusal("FORBIDDEN", "This is not your hero.", "본인의 영웅이 아닙니다.")
NO_SUCH_CLASS = refusal(
    "INVALID_CLASS", "A hero cannot start as that class.", "해당 직업으로 시작할 수 없습니다."
)
WRONG_PATH = refusal(
    "INVALID_CLASS", "You cannot advance to that class.", "해당 직업으로 전직할 수 없습니다."
)
ALREADY_ADVANCED = refusal(
    "ALREADY_ADVANCED", "You have already advanced.", "이미 전직을 완료했습니다."
)
ALREADY_ENHANCED = refusal(
    "ALREADY_ENHANCED", "You are already enhanced.", "이미 2차 강화를 완료했습니다."
)
NOT_ADVANCED_YET = refusal(
    "NOT_ADVANCED_YET", "You must advance first.", "1차 전직을 먼저 완료해야 합니다."
)
STATE_CHANGED = refusal(
    "STATE_CHANGED",
    "Your hero has changed. Please check again.",
    "캐릭터 상태가 변경되었습니다. 다시 확인해주세요.",
)


def too_low_to_advance(level: int) -> Refusal:
    return refusal(
        "LEVEL_TOO_LOW",
        f"You must be level {level} or higher to advance.",
        f"레벨 {level} 이상이어야 전직할 수 있습니다.",
    )


def too_low_to_enhance(level: int) -> Refusal:
    return refusal(
        "LEVEL_TOO_LOW",
        f"Enhancement comes by itself at level {level}.",
        f"2차 강화는 레벨 {level}에 자동으로 적용됩니다.",
    )


def not_enough_sp(needed: int, held: int) -> Refusal:
    return refusal(
        "NOT_ENOUGH_SP",
        f"That takes {needed} SP, and you have {held}.",
        f"SP가 부족합니다. (필요 {needed}, 보유 {held})",
    )
