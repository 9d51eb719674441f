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

  newHero: ["New hero", "새 영웅"],
  chooseClass: ["Choose your hero", "영웅을 선택하세요"],
  heroName: ["Name", "이름"],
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
  practiceAbout: ["Practice, for no XP", "연습 (경험치 없음)"],
  phase: ["Phase {n}", "{n}페이즈"],
  waitForHost: ["Waiting for the host to start…", "방장이 시작하기를 기다리는 중…"],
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
  newCard: ["New", "신규"],
  awakensWith: ["Awakens with {cards}", "각성 조합: {cards}"],
  readyToAwaken: ["Ready to awaken: open a chest", "각성 준비 완료: 보물상자를 여세요"],
  awakened: ["Awakened", "각성"],
  chestGave: ["The chest raises {card} to Lv. {n}.", "보물상자: {card} Lv. {n}"],
  synergy: ["{tag} synergy: +{n}%", "{tag} 시너지: +{n}%"],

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

/** 로 follows a vowel or ㄹ, and 으로 any other final consonant. @param {string} word */
function towards(word) {
  const syllable = word.charCodeAt(word.length - 1) - 0xac00;
  if (!(syllable >= 0 && syllable < 11172)) return "(으)로";
  return [0, 8].includes(syllable % 28) ? "로" : "으로";
}
