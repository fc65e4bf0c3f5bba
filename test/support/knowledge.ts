export const statusOf = (request: Promise<unknown>) =>
  request.then(
    () => 200,
    (error) => error.status ?? error,
  );

/** The team's group, once it has spoken: its id, and its folder of `memory` or `files`. */
export async function groupOf(team) {
  await team.ask({ from: team.owner, ...team.inGroup, text: "!new" });
  const { id } = team.gateway.runtime.repos.chats.find(team.address(team.group));
  return { id, folder: (kind) => `${team.home.root}/workspaces/default/${kind}/chats/${id}` };
}
