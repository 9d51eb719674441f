"""Why a match says no."""

from rules.refusal import Refusal, refusal

DEAD = refusal("DEAD", "You cannot do that while fallen.", "쓰러진 상태에서는 할 수 없습니다.")
STUNNED = refusal("STUNNED", "You are stunned.", "기절 상태입니다.")
BUSY = refusal(
    "WRONG_STATE",
    "You cannot dash until your current skill is over.",
    "사용 중인 스킬이 끝나야 돌진할 수 있습니다.",
)
MATCH_OVER = refusal("WRONG_STATE", "The match is over.", "이미 끝난 게임입니다.")
NOT_IN_MATCH = refusal(
    "WRONG_STATE", "You are not in this match.", "이 게임에 참가하지 않았습니다."
)
NOT_OFFERED = refusal("NOT_OFFERED", "That card is not on offer.", "제시되지 않은 카드입니다.")


def on_cooldown(left_ms: int) -> Refusal:
    tenths = -(-left_ms // 100)
    seconds = f"{tenths // 10}.{tenths % 10}"
    return refusal(
        "ON_COOLDOWN",
        f"That skill is ready in {seconds} s.",
        f"{seconds}초 후에 다시 사용할 수 있습니다.",
    )


def wrong_party_size(most: int) -> Refusal:
    return refusal(
        "WRONG_STATE",
        f"This mode takes from 1 to {most} players.",
        f"이 모드는 1명부터 {most}명까지 플레이할 수 있습니다.",
    )
