/** Discord's objects, with every field that its OpenAPI description requires. */
export const VIEW_CHANNEL = String(1 << 10);

export function userShape(id: string, name: string, bot = false) {
  return {
    ...{ id, username: bot ? name : name.toLowerCase(), global_name: bot ? null : name, bot },
    ...{ avatar: null, discriminator: "0", public_flags: 0, flags: 0, primary_guild: null },
  };
}

export function memberShape(user: object, roles: string[]) {
  return {
    ...{ user, roles, nick: null, joined_at: new Date(0).toISOString(), flags: 0 },
    ...{ avatar: null, banner: null, communication_disabled_until: null, premium_since: null },
    ...{ pending: false, mute: false, deaf: false },
  };
}

export function roleShape(id: string, name: string, permissions: string, tags?: object) {
  return {
    ...{ id, name, permissions, tags, position: 0, flags: 0, icon: null, unicode_emoji: null },
    ...{ color: 0, colors: { primary_color: 0, secondary_color: null, tertiary_color: null } },
    ...{ hoist: false, managed: tags !== undefined, mentionable: true },
  };
}

export function guildShape(id: string, ownerId: string, roles: object[]) {
  const each = (names: string, value: unknown) =>
    Object.fromEntries(names.split(" ").map((name) => [name, value]));
  return {
    ...{ id, name: "Acme", owner_id: ownerId, roles, region: "deprecated", preferred_locale: "en-US" },
    ...{ afk_timeout: 300, features: [], emojis: [], stickers: [] },
    ...each(
      "icon description home_header splash discovery_splash banner application_id incidents_data",
      null,
    ),
    ...each("afk_channel_id system_channel_id widget_channel_id rules_channel_id vanity_url_code", null),
    ...each("safety_alerts_channel_id public_updates_channel_id max_presences", null),
    ...each("system_channel_flags verification_level default_message_notifications mfa_level nsfw_level", 0),
    ...each("explicit_content_filter premium_tier premium_subscription_count", 0),
    ...each("max_members max_stage_video_channel_users max_video_channel_users", 25),
    ...each("widget_enabled premium_progress_bar_enabled nsfw", false),
  };
}

export function applicationShape(bot: { id: string; username: string }, flags: number) {
  return {
    ...{ id: bot.id, name: bot.username, flags, flags_new: String(flags), owner: bot, verify_key: "00" },
    ...{ icon: null, description: "", type: null, team: null, explicit_content_filter: 0 },
    ...{ redirect_uris: [], eligible_oauth2_scopes: [], role_connections_verification_url: null },
    ...{ approximate_user_install_count: 0, approximate_user_authorization_count: 0 },
  };
}

export function threadShape(id: string, type: number, name: string, parent, ownerId: string) {
  return {
    ...{ id, type, name, guild_id: parent.guild_id, parent_id: parent.id, owner_id: ownerId, flags: 0 },
    ...{ message_count: 0, member_count: 1, total_message_sent: 0 },
    thread_metadata: { archived: false, archive_timestamp: null, auto_archive_duration: 1440, locked: false },
  };
}

export function messageShape(id: string, channelId: string, author: object) {
  return {
    ...{ id, channel_id: channelId, author, type: 0, content: "", flags: 0 },
    ...{ timestamp: new Date().toISOString(), edited_timestamp: null, pinned: false, tts: false },
    ...{ mentions: [], mention_roles: [], mention_everyone: false },
    ...{ attachments: [], embeds: [], components: [] },
  };
}
