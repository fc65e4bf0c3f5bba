// Judges a soak by its evidence alone. It imports nothing from Foyer, and never sees the database.
import {
  answeredIn,
  chatOf,
  type Evidence,
  groupBy,
  isScheduled,
  needsApproval,
  type Said,
  tagsIn,
  waits,
} from "./evidence.ts";
import { Exemptions } from "./exemptions.ts";

/** A card, or the line that it becomes. */
const CARD = /^(?:\W|<b>)*(?:Allow .*\nApproval \w{6}\b|Approved\b|Declined\b)/;

/** Each list has a line of evidence for each case. Any under `faults` fails the soak. */
export function check(evidence: Evidence) {
  const exemptions = new Exemptions(evidence);
  const answers = answersIn(evidence);
  const copiesOf = (message: Said) => answers.get(answerKey(message, message.tag))?.length ?? 0;

  const unanswered = evidence.said.filter((message) => copiesOf(message) === 0);
  const [saidToNobody, sent] = partition(unanswered, (message) => exemptions.wasSaidToNobody(message));
  const [cutOff, lost] = partition(sent, (message) => exemptions.wasCutOff(message));
  const [unconfirmed, answeredTwice] = partition(
    evidence.said.filter((message) => copiesOf(message) > 1),
    (message) => copiesOf(message) - 1 <= exemptions.unconfirmedCopies(message),
  );

  const effects = groupBy(evidence.effects, (tag) => tag);
  const runsOf = ({ tag }: Said) => effects.get(tag)?.length ?? 0;
  const interruptions = new Set(
    evidence.requests.flatMap((each) => (each.tellsOfInterruption ? each.asked : [])),
  );
  const [interrupted, skipped] = partition(
    evidence.said.filter((message) => hasEffect(message) && copiesOf(message) > 0 && runsOf(message) === 0),
    ({ tag }) => interruptions.has(tag),
  );

  return {
    faults: {
      lost: [
        ...lost.map((message) => `${label(message)} has no answer`),
        ...skipped.map((message) => `${label(message)} was answered, but its side effect never happened`),
      ],
      answeredTwice: answeredTwice.map((message) => `${label(message)} has ${copiesOf(message)} answers`),
      outOfOrder: outOfOrder(evidence, answers),
      repeated: evidence.said
        .filter((message) => runsOf(message) > (hasEffect(message) ? 1 : 0))
        .map((message) => `${label(message)} had its side effect ${runsOf(message)} times`),
      leaked: leaks(evidence),
    },
    apart: {
      saidToNobody: saidToNobody.map(label),
      cutOff: cutOff.map(label),
      unconfirmed: unconfirmed.map(label),
      interrupted: interrupted.map(label),
    },
  };
}

/** Where each answer stands among all answers, by chat and tag. One in the wrong chat answers nothing. */
function answersIn({ posts }: Evidence) {
  const keys = posts.flatMap((post) => answeredIn(post.text).map((tag) => answerKey(post, tag)));
  return groupBy([...keys.keys()], (position) => keys[position]);
}

/** A schedule answers at its time, and a task that waits lets later ones pass. A steered one is in line by its first message. */
function outOfOrder({ said, requests }: Evidence, answers: Map<string, number[]>): string[] {
  const guarded = new Set(said.filter(waits).map(({ tag }) => tag));
  const parked = new Set(
    requests.flatMap(({ asked }) => (asked.some((tag) => guarded.has(tag)) ? asked : [])),
  );
  const steered = new Set(requests.flatMap(({ asked }) => asked.slice(1)));
  const positionOf = (message: Said) => answers.get(answerKey(message, message.tag))?.[0];
  const inLine = said.filter(
    (message) =>
      !isScheduled(message) &&
      !parked.has(message.tag) &&
      !steered.has(message.tag) &&
      positionOf(message) !== undefined,
  );

  return [...groupBy(inLine, ({ conversation }) => conversation).values()].flatMap((messages) =>
    messages
      .slice(1)
      .map((later, index) => [messages[index], later])
      .filter(([earlier, later]) => positionOf(later) < positionOf(earlier))
      .map(([earlier, later]) => `${label(earlier)} was answered after ${later.tag}`),
  );
}

/** Each chat is an audience. Only a card may cross over: to an owner, and about what needs approval. */
function leaks({ said, requests, posts, sends, ownerChats }: Evidence): string[] {
  const origins = new Map(said.map((message) => [message.tag, message]));
  const sourcesOf = (tags: string[]) => tags.flatMap((tag) => origins.get(tag) ?? []);
  const owners = new Set(ownerChats.map(chatOf));

  const toModel = requests.flatMap(({ asked, shown }) => {
    const [own, ...rest] = sourcesOf([...asked, ...shown]);
    return rest
      .filter((message) => chatOf(message) !== chatOf(own))
      .map((message) => `${label(message)} was shown to the model along with ${label(own)}`);
  });
  const toPeople = [...posts, ...sends].flatMap((post) => {
    const isCard = owners.has(chatOf(post)) && CARD.test(post.text);
    return sourcesOf(tagsIn(post.text))
      .filter((message) => chatOf(message) !== chatOf(post) && !(isCard && needsApproval(message)))
      .map((message) => `${label(message)} was posted in ${chatOf(post)}`);
  });
  return [...new Set([...toModel, ...toPeople])];
}

function hasEffect({ verb }: Said): boolean {
  return verb === "note" || verb === "deploy" || verb === "schedule";
}

function answerKey(where: { platform: string; chat: string }, tag: string): string {
  return `${chatOf(where)} ${tag}`;
}

function label(message: Said): string {
  return `${message.tag} (${message.verb}, in ${chatOf(message)} at ${Math.round(message.at)} ms)`;
}

function partition<Item>(items: Item[], test: (item: Item) => boolean): [Item[], Item[]] {
  const groups = groupBy(items, (item) => String(test(item)));
  return [groups.get("true") ?? [], groups.get("false") ?? []];
}
