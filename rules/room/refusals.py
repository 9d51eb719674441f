"""Why a room says no."""

from rules.refusal import refusal

NO_SUCH_ROOM = refusal("NOT_FOUND", "There is no such room.", "방을 찾을 수 없습니다.")
ROOM_EXISTS = refusal("WRONG_STATE", "This room exists already.", "이미 존재하는 방입니다.")
NOT_YOUR_ROOM = refusal("FORBIDDEN", "You are not in this room.", "이 방에 참가하고 있지 않습니다.")
ROOM_FULL = refusal("ROOM_FULL", "The room is full.", "방이 가득 찼습니다.")
SERVER_FULL = refusal(
    "SERVER_FULL",
    "The server is full. Please try again later.",
    "서버가 가득 찼습니다. 잠시 후 다시 시도해주세요.",
)
ALREADY_IN_ROOM = refusal(
    "ALREADY_IN_ROOM", "You are in a room already.", "이미 방에 참가하고 있습니다."
)
NOT_HOST = refusal(
    "NOT_HOST", "Only the host can start the match.", "방장만 게임을 시작할 수 있습니다."
)
MATCH_RUNNING = refusal("WRONG_STATE", "The match has begun.", "이미 게임이 진행 중입니다.")
NO_MATCH = refusal("WRONG_STATE", "You are not in a match.", "진행 중인 게임이 없습니다.")
NOT_IN_THIS_MODE = refusal(
    "WRONG_STATE", "That cannot be done in this mode.", "이 모드에서는 할 수 없습니다."
)
NEEDS_CHARACTER = refusal(
    "BAD_MESSAGE", "This mode needs a `heroId`.", "이 모드에는 `heroId`가 필요합니다."
)
