/** "May" is a month, and "US" and "IT" are lost to the pronouns. */
const ENGLISH = `
  i me my mine myself we us our ours you your yours he him his she her hers it its they them their theirs
  himself herself itself themselves this that these those there here
  what which who whom whose when where why how
  a an the some any each both such other another
  am is are was were be been being do does did doing have has had having
  will would shall should can could might must
  about after as at before by during for from in into of off on onto out over than through to up with
  and but or nor so if because while then also just too very not no yes please
  s t d m ll re ve don doesn didn isn aren wasn weren`;

const CHINESE = `
  的 了 着 过 吗 呢 吧 啊 是 在 有 和 与 或 也 都 就 还 很 不 把 被 给 对 从 个 请
  我 你 他 她 它 我们 你们 他们 我的 你的 他的 她的 这 那 这个 那个 一个 一下
  什么 怎么 为什么 哪 哪里 哪个 哪些 谁 多少 嗎 這 個 我們 什麼`;

const JAPANESE = `
  は が を に の と で も へ や か な ね よ て た だ し い です ます ですか ますか した する から まで
  これ それ あれ この その どこ いつ だれ なに 何`;

/** Words that nearly every question has, and that say nothing of what it is about. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `${ENGLISH} ${CHINESE} ${JAPANESE}`.trim().split(/\s+/),
);
