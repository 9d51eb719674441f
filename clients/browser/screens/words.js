/** The game's own words, in English and Korean. Names of classes, skills and cards are the catalog's. */

import { recall, remember } from "./storage.js";

/** @import { Text } from "/sdk/protocol.js" */

export const WORDS = {
  title: ["Sagwan", "사관"],
  tagline: ["Every blow is written down.", "모든 일격은 기록된다."],
  otherLanguage: ["한국어", "English"],
  mute: ["Turn sound off", "소리 끄기"],
  unmute: ["Turn sound on", "소리 켜기"],
  cancel: ["Cancel", "취소"],
  confirm: ["Confirm", "확인"],
  close: ["Close", "닫기"],
  retry: ["Try again", "재시도"],
  loading: ["Loading…", "불러오는 중…"],
  noAnswer: [
    "The server did not answer. Please try again.",
    "서버가 응답하지 않습니다. 다시 시도해 주세요.",
  ],

  newHero: ["New hero", "새 영웅"],
  chooseClass: ["Choose your hero", "영웅을 선택하세요"],
  heroName: ["Name", "이름"],
  nameless: ["(no name)", "(이름 없음)"],
  badName: [
    "A name needs at least one character that can be seen, and no tabs or other control codes.",
    "이름에는 눈에 보이는 글자가 하나 이상 있어야 하며, 탭 같은 제어 문자는 쓸 수 없습니다.",
  ],
  rename: ["Rename", "이름 바꾸기"],
  renameHero: ["Rename your hero", "영웅 이름 바꾸기"],
  delete: ["Delete", "삭제"],
  deleteHero: ["Delete hero", "영웅 삭제"],
  deleteHeroAsk: ["Delete {name}?", "{name} 영웅을 삭제할까요?"],
  deleteHeroAbout: [
    "Only support can bring a deleted hero back.",
    "삭제한 영웅은 고객 지원을 통해서만 되살릴 수 있습니다.",
  ],
  heroRestored: ["Support has restored your hero.", "고객 지원에서 영웅을 복구했습니다."],
  create: ["Begin", "시작하기"],
  profile: ["Profile", "프로필"],
  level: ["Lv. {n}", "Lv. {n}"],
  hp: ["HP", "체력"],
  attack: ["Attack", "공격력"],
  attackSpeed: ["Attack speed", "공격속도"],
  speed: ["Speed", "이동속도"],
  range: ["Range", "사거리"],
  perSecond: ["{n}/s", "{n}회/초"],
  seconds: ["{n} s", "{n}초"],
  spLeft: ["{n} SP to spend", "남은 SP {n}"],
  spendOn: ["Spend 1 SP on {stat}", "{stat}에 SP 1 사용"],
  resetSp: ["Reset SP", "SP 초기화"],
  passive: ["Passive", "특수 효과"],
  fromLevel: ["from Lv. {n}", "Lv. {n}부터"],

  advance: ["Advance", "전직"],
  advanceAt: ["Advance at Lv. {n}", "Lv. {n}에 전직 가능"],
  advancedUntil: ["Advanced · enhanced at Lv. {n}", "전직 완료 · Lv. {n}에 2차 강화"],
  advancedFully: ["Advanced and enhanced", "전직 완료 · 2차 강화 완료"],
  classWithdrawn: [
    "This class is no longer in the game. The hero keeps their stats.",
    "이제 게임에 없는 직업입니다. 능력치는 그대로 유지됩니다.",
  ],
  choosePath: ["Choose the {class}'s path", "{class} 전직 선택"],
  choose: ["Choose", "선택"],
  advanceTo: ["Advance to {class}?", "{class}(으)로 전직하시겠습니까?"],
  statsChange: [
    "Your stats and skills become the new class's.",
    "스탯과 스킬이 새 직업에 맞게 바뀝니다.",
  ],
  spKept: ["Your level and SP upgrades are kept.", "레벨과 SP 강화는 그대로 남습니다."],
  noWayBack: ["This cannot be undone.", "전직은 되돌릴 수 없습니다."],
  heroChanged: [
    "Your hero has changed. Please look again.",
    "캐릭터 상태가 바뀌었습니다. 다시 확인해 주세요.",
  ],
  advanceLost: [
    "Your advancement to {class} did not go through. Try again?",
    "{class} 전직이 끝나지 않았습니다. 다시 시도할까요?",
  ],
  otherAdvanced: ["{name} has advanced to {class}!", "{name} 님이 {class}(으)로 전직했습니다!"],
  otherEnhanced: ["{name} has been enhanced!", "{name} 님이 2차 강화를 마쳤습니다!"],
  leveledUp: ["Level {n}! You have SP to spend.", "레벨 {n} 달성! SP를 사용할 수 있습니다."],

  arena: ["Arena", "아레나"],
  boss: ["Boss", "보스전"],
  survivor: ["Survivor", "서바이버"],
  arenaAbout: [
    "Hold the field against wave after wave. 1 to 4 players.",
    "밀려오는 적의 물결을 막아 내세요. 1~4인.",
  ],
  bossAbout: [
    "Read {boss}'s warnings, then dodge, parry and strike. 1 to 4 players.",
    "{boss}의 전조를 읽고 피하고 받아치세요. 1~4인.",
  ],
  survivorAbout: [
    "Run, jump, and build a hand of cards until the night ends. Alone.",
    "달리고 뛰며 카드를 모아 밤을 버티세요. 1인.",
  ],
  play: ["Play", "바로 시작"],
  newRoom: ["New room", "방 만들기"],
  publicRoom: ["Public room", "공개 방"],
  publicRoomAbout: [
    "Anybody can join. If somebody comes by pressing Play, the match starts within a minute.",
    "누구나 들어올 수 있습니다. 바로 시작으로 들어온 사람이 있으면 1분 안에 전투가 시작됩니다.",
  ],
  privateRoom: ["Private room", "비공개 방"],
  privateRoomAbout: [
    "Only friends with the code can join. It starts when you say so.",
    "방 코드를 아는 친구만 들어올 수 있습니다. 방장이 원할 때 시작합니다.",
  ],
  roomIsPrivate: ["Private room: only its code opens it", "비공개 방: 코드로만 입장할 수 있습니다"],
  openRooms: ["Open rooms", "열린 방"],
  noRooms: [
    "Nobody is waiting. Press Play to open a room.",
    "기다리는 방이 없습니다. 바로 시작을 눌러 보세요.",
  ],
  roomCode: ["Room code", "방 코드"],
  join: ["Join", "입장"],
  shareCode: ["Friends join with the code", "친구에게 알려 줄 방 코드"],
  host: ["Host", "방장"],
  away: ["Reconnecting…", "재접속 중…"],
  freeSeat: ["Free seat", "빈자리"],
  start: ["Start", "전투 시작"],
  again: ["Play again", "다시 하기"],
  retryPhase: ["Retry from phase {n}", "{n}페이즈부터 재도전"],
  practice: ["Practice", "연습"],
  practiceAbout: ["Practice, for no reward", "연습 (보상 없음)"],
  phase: ["Phase {n}", "{n}페이즈"],
  waitForHost: ["Waiting for the host to start…", "방장이 시작하기를 기다리는 중…"],
  startsItself: [
    "The match starts by itself within a minute.",
    "1분 안에 전투가 자동으로 시작됩니다.",
  ],
  others: ["Other players", "다른 플레이어"],
  kick: ["Kick", "내보내기"],
  kickWhom: ["Kick {name}", "{name} 님 내보내기"],
  kickAsk: ["Kick {name}?", "{name} 님을 내보낼까요?"],
  kickAbout: [
    "They keep the XP that they have earned, and cannot come back into this room.",
    "이미 얻은 경험치는 남지만, 이 방에는 다시 들어올 수 없게 됩니다.",
  ],
  kicked: ["The host has removed you from the room.", "방장이 방에서 내보냈습니다."],
  kickedAbout: [
    "You keep the XP that you have earned. You can join any room but that one.",
    "이미 얻은 경험치는 남습니다. 그 방에는 다시 들어갈 수 없지만 다른 방에는 들어갈 수 있습니다.",
  ],
  otherMode: [
    "This room's mode cannot be played on this page.",
    "이 방의 모드는 이 페이지에서 플레이할 수 없습니다.",
  ],
  leave: ["Leave", "나가기"],
  leaveMatch: [
    "Leave this match? You keep the XP that you have earned.",
    "전투에서 나갈까요? 이미 얻은 경험치는 남습니다.",
  ],
  victory: ["Victory", "승리"],
  defeat: ["Defeat", "패배"],
  abandoned: ["The match was broken off", "전투가 중단되었습니다"],
  earned: ["+{n} XP", "경험치 +{n}"],

  move: ["Move", "이동"],
  jump: ["Jump", "점프"],
  dodge: ["Dodge", "회피"],
  parry: ["Parry", "패링"],
  skills: ["Skills", "스킬"],
  autoAttack: [
    "You attack by yourself. Skills aim at the mouse, or at the nearest enemy.",
    "공격은 자동입니다. 스킬은 마우스 쪽이나 가장 가까운 적을 겨눕니다.",
  ],
  autoCards: [
    "Your weapon and cards fire by themselves. Don't let anything touch you.",
    "무기와 카드는 자동으로 발동합니다. 적에게 닿지 마세요.",
  ],
  touchHelp: [
    "Drag anywhere to move, and tap the buttons. You attack by yourself.",
    "화면을 끌어 이동하고 버튼을 누르세요. 공격은 자동입니다.",
  ],
  wave: ["Wave {n}", "웨이브 {n}"],
  enemies: ["Enemies {n}", "적 {n}"],
  nextWave: ["Next in {n} s", "{n}초 후 시작"],
  lives: ["Revivals {n}", "부활 {n}"],
  fallen: ["You have fallen", "쓰러졌습니다"],
  returnIn: ["Back in {n} s", "{n}초 후 부활"],
  felledBy: ["Felled by: {name}", "{name}에게 쓰러졌습니다."],

  pickCard: ["Level up! Pick a card", "레벨 업! 카드를 고르세요"],
  pickAwakening: ["Choose an awakening", "각성할 카드를 고르세요"],
  reroll: ["Reroll ({n})", "다시 뽑기 ({n})"],
  banish: ["Banish ({n})", "태우기 ({n})"],
  pickBanished: ["Banish which card?", "태워 없앨 카드를 고르세요"],
  newCard: ["New", "신규"],
  awakensWith: ["Awakens with {cards}", "각성 조합: {cards}"],
  readyToAwaken: ["Ready to awaken: open a chest", "각성 준비 완료: 보물상자를 여세요"],
  awakened: ["Awakened", "각성"],
  chestGave: ["The chest raises {card} to Lv. {n}.", "보물상자: {card} Lv. {n}"],
  synergy: ["{tag} synergy: +{n}%", "{tag} 시너지: +{n}%"],

  village: ["Village", "마을"],
  toVillage: ["To the village", "마을로"],
  gate: ["Gate", "성문"],
  shrine: ["Shrine of traits", "특성 사당"],
  house: ["Heroes", "영웅의 집"],
  post: ["Mail", "우편"],
  board: ["Records", "순위 게시판"],
  setOut: ["Set out", "출정"],
  findParty: ["Find a party", "동료 찾기"],
  gold: ["{n} gold", "{n} 골드"],
  paid: ["+{n} gold", "골드 +{n}"],
  mode: ["Mode", "모드"],
  difficulty: ["Difficulty", "난이도"],
  meantFor: ["For Lv. {n}", "권장 Lv. {n}"],
  goldTimes: ["Gold ×{n}", "골드 ×{n}"],
  xpTimes: ["XP ×{n}", "경험치 ×{n}"],
  lockedAbout: ["A win opens the next.", "승리하면 다음 난이도가 열립니다."],
  opened: ["New difficulty: {name}", "새 난이도 해금: {name}"],
  traitsAbout: [
    "Traits outlast death. They help all your heroes, in Survivor runs.",
    "특성은 죽어도 남습니다. 서바이버에서 모든 영웅에게 적용됩니다.",
  ],
  rankOf: ["Rank {n} of {top}", "{top}단계 중 {n}단계"],
  buyFor: ["Buy {name} for {n} gold", "{name} 구매: {n} 골드"],
  topRank: ["Max", "최대"],
  refund: ["Refund", "환불"],
  refundAll: ["Refund all traits", "특성 모두 환불"],
  refundAsk: ["Give up all traits for {n} gold?", "특성을 모두 되돌리고 {n} 골드를 받을까요?"],
  refundAbout: ["You get back all that you paid.", "지불한 골드를 전부 돌려받습니다."],
  newLetter: ["A letter has come to the village.", "마을에 편지가 왔습니다."],
  noMail: ["The magpie has brought nothing.", "까치가 물어 온 편지가 없습니다."],
  giftFromSupport: ["From support.", "고객 지원에서 보낸 편지입니다."],
  claimBy: ["Expires {time}", "{time} 만료"],
  claim: ["Claim", "받기"],
  putAway: ["Put away", "치우기"],
  whoseXp: ["Who gets the {n} XP?", "어느 영웅이 경험치를 받을까요? (+{n})"],
  partySize: ["Party size", "인원"],
  alone: ["Solo", "1인"],
  partyOf: ["Party of {n}", "{n}인"],
  period: ["Period", "기간"],
  allTime: ["All time", "전체 기간"],
  thisWeek: ["This week", "이번 주"],
  scope: ["Ranks", "범위"],
  top: ["Top", "상위"],
  aroundMe: ["Around me", "내 주변"],
  noEntries: ["No record has been posted here yet.", "아직 붙은 기록이 없습니다."],
  unranked: ["You have no record here yet.", "아직 내 기록이 없습니다."],
  watchWhom: ["Watch {name}'s match", "{name} 님의 전투 보기"],
  replay: ["Replay", "다시 보기"],
  pause: ["Pause", "일시 정지"],
  resume: ["Play", "재생"],
  seek: ["Time", "재생 위치"],
  playbackSpeed: ["Speed", "재생 속도"],
  replayDamaged: ["The end of this record is lost.", "이 기록은 뒷부분이 손상되었습니다."],

  account: ["Account", "계정"],
  playerId: ["Your ID, for support:", "문의용 플레이어 ID:"],
  keepSafe: ["Keep your heroes safe", "영웅을 안전하게 지키세요"],
  keepSafeAbout: [
    "If you lose this device, or the browser clears its data, a recovery code brings your heroes back.",
    "기기를 잃어버리거나 브라우저 데이터가 지워져도 복구 코드가 있으면 영웅을 되찾을 수 있습니다.",
  ],
  notNow: ["Not now", "나중에"],
  recoveryCode: ["Recovery code", "복구 코드"],
  unusedCodes: [
    "Unused codes: {n}. If you have lost yours, make another.",
    "사용하지 않은 코드가 {n}개 있습니다. 잃어버렸다면 새로 만드세요.",
  ],
  makeCode: ["Make a code", "코드 만들기"],
  codeAbout: [
    "Keep it somewhere other than this device. It is shown only now, and works for one new device.",
    "이 기기가 아닌 곳에 적어 두세요. 지금만 볼 수 있으며, 새 기기 한 대에서 쓸 수 있습니다.",
  ],
  codeWarning: [
    "Whoever has it can take over your account.",
    "코드를 아는 사람은 누구나 이 계정을 쓸 수 있습니다.",
  ],
  copy: ["Copy", "복사"],
  copied: ["Copied", "복사됨"],
  copyByHand: ["Please copy it by hand", "직접 복사해 주세요"],
  haveCode: ["I have a recovery code", "복구 코드가 있어요"],
  enterCode: ["Enter a code", "코드 입력"],
  enterCodeAbout: [
    "A recovery code brings your heroes to this device. Case and dashes do not matter.",
    "복구 코드를 입력하면 이 기기에서 내 영웅으로 플레이할 수 있습니다. 대소문자와 붙임표는 상관없습니다.",
  ],
  recover: ["Recover", "복구하기"],
  recovered: ["Welcome back!", "계정을 되찾았습니다!"],
  wrongCode: [
    "That code is wrong, or has been used. Please check it.",
    "코드가 틀렸거나 이미 사용되었습니다. 다시 확인해 주세요.",
  ],
  tooManyCodes: [
    "Too many wrong codes. Please try again in a minute.",
    "틀린 코드를 너무 많이 입력했습니다. 1분 뒤에 다시 시도해 주세요.",
  ],
  deviceTaken: [
    "This device has heroes of its own, and two accounts cannot be merged. Nothing has changed, and your code still works. To switch, make a code for the heroes here, log out, and choose Start anew.",
    "이 기기에는 이미 다른 계정의 영웅이 있고, 두 계정은 합칠 수 없습니다. 바뀐 것은 없으며 코드도 그대로 쓸 수 있습니다. 계정을 바꾸려면 지금 계정의 복구 코드를 만들고 로그아웃한 뒤 ‘새로 시작’을 누르세요.",
  ],
  links: ["Devices and logins", "연결된 기기와 계정"],
  thisDevice: ["This device", "이 기기"],
  otherDevice: ["Another device", "다른 기기"],
  studioAccount: ["Game account", "게임 계정"],
  linkedAt: ["Added {time}", "{time}에 연결"],
  unlink: ["Remove", "연결 해제"],
  unlinkAsk: ["{link}: remove it from your account?", "{link} 연결을 해제할까요?"],
  unlinkAbout: [
    "It is logged out and cannot log in again. Recovery codes that were made on it stop working.",
    "바로 로그아웃되며 다시 로그인할 수 없습니다. 거기서 만든 복구 코드도 쓸 수 없게 됩니다.",
  ],
  unlinkOwnAbout: [
    "Recovery codes that were made here stop working. To come back, you need a code from another device.",
    "이 기기에서 만든 복구 코드는 쓸 수 없게 됩니다. 돌아오려면 다른 기기에서 만든 코드가 필요합니다.",
  ],
  logOut: ["Log out", "로그아웃"],
  logOutAbout: [
    "A device on the list can log in again. To shut a lost one out, remove it.",
    "연결된 기기는 다시 로그인할 수 있습니다. 잃어버린 기기는 연결을 해제하세요.",
  ],
  logOutHere: ["Log out here", "이 기기에서"],
  logOutEverywhere: ["Log out everywhere", "모든 기기에서"],
  erase: ["Delete account", "계정 삭제"],
  eraseAsk: ["Delete your account?", "계정을 삭제할까요?"],
  eraseAbout: [
    "You lose all your heroes, on every device. Nobody can undo this, not even support.",
    "모든 기기에서 모든 영웅이 사라집니다. 고객 지원으로도 되돌릴 수 없습니다.",
  ],
  eraseForGood: ["Delete for good", "영구 삭제"],

  loggedOut: ["You are logged out", "로그아웃되었습니다"],
  loggedOutAbout: [
    "Log in again to go on with your heroes.",
    "다시 로그인하면 이어서 플레이할 수 있습니다.",
  ],
  unlinked: ["This device has been removed", "이 기기의 연결을 해제했습니다"],
  unlinkedAbout: [
    "Your heroes stay in your account. To play them here again, start anew and enter a recovery code.",
    "영웅은 계정에 그대로 있습니다. 여기서 다시 플레이하려면 새로 시작한 뒤 복구 코드를 입력하세요.",
  ],
  erased: ["Your account has been deleted", "계정이 삭제되었습니다"],
  erasedAbout: ["Thank you for playing.", "플레이해 주셔서 감사합니다."],
  accountGone: ["This device has lost its account", "이 기기에 연결된 계정이 없습니다"],
  accountGoneAbout: [
    "The account was deleted, or this device was removed from it. If you have a recovery code, start anew and enter it.",
    "계정이 삭제되었거나 이 기기의 연결이 해제되었습니다. 복구 코드가 있다면 새로 시작한 뒤 입력하세요.",
  ],
  outdated: ["The game has been updated", "게임이 업데이트되었습니다"],
  outdatedAbout: [
    "This version is too old for the server. Reload to get the new one.",
    "지금 버전으로는 접속할 수 없습니다. 새로 고침해서 새 버전을 받으세요.",
  ],
  logInAgain: ["Log in again", "다시 로그인"],
  startAnew: ["Start anew", "새로 시작"],
  startAnewAsk: ["Start as a new player?", "새 플레이어로 시작할까요?"],
  startAnewAbout: [
    "This device forgets your account. Without a recovery code or another device, you lose your heroes.",
    "이 기기에서 지금 계정의 로그인 정보가 지워집니다. 복구 코드나 다른 기기가 없으면 영웅을 잃게 됩니다.",
  ],

  reconnecting: ["Connection lost. Reconnecting…", "연결이 끊겼습니다. 다시 연결하는 중…"],
  unreachable: [
    "The server does not answer. Still trying…",
    "서버가 응답하지 않습니다. 계속 시도하는 중…",
  ],
  playHere: ["Reload", "새로 고침"],
};

/** @type {"en" | "ko"} */
let current = (recall("locale") ?? navigator.language).startsWith("ko") ? "ko" : "en";

export const locale = () => current;

export function switchLocale() {
  current = current === "ko" ? "en" : "ko";
  remember("locale", current);
}

/** Tells the browser the page's language, by which it chooses fonts and voices. */
export function markLocale() {
  if (document.documentElement.lang === current) return;
  document.documentElement.lang = current;
  document.title = say("title");
}

/** @type {(key: keyof typeof WORDS, values?: Record<string, string | number>) => string} */
export const say = (key, values) => local({ en: WORDS[key][0], ko: WORDS[key][1] }, values);

/**
 * Fills in each `{name}`, and settles the particle (으)로 that may follow it.
 * @type {(text: Text | undefined, values?: Record<string, string | number>) => string}
 */
export const local = (text, values = {}) =>
  (text?.[current] ?? "").replace(/\{(\w+)\}(\(으\)로)?/g, (_, name, particle) => {
    const value = String(values[name] ?? "");
    return particle ? value + towards(value) : value;
  });

/** With the language's separators. @param {number} n */
export const figures = (n) => n.toLocaleString(current);

/** @param {string | number} time */
export const dated = (time) =>
  new Date(time).toLocaleString(current, { dateStyle: "medium", timeStyle: "short" });

/** Such as "2:07", or "2:07.35" with two decimals. @param {number} ms */
export function clock(ms, decimals = 0) {
  const whole = `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;
  return decimals
    ? `${whole}.${String(ms % 1000)
        .padStart(3, "0")
        .slice(0, decimals)}`
    : whole;
}

/** 로 follows a vowel or ㄹ, and 으로 any other final consonant. @param {string} word */
function towards(word) {
  const syllable = word.charCodeAt(word.length - 1) - 0xac00;
  if (!(syllable >= 0 && syllable < 11172)) return "(으)로";
  return [0, 8].includes(syllable % 28) ? "로" : "으로";
}
