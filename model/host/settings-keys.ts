// Each of these voided a file on 2.1.240 and on 2.1.358, when it was given a value of another kind than the docs name.
// Others did not, such as `hooks`, `theme` and `effortLevel`: a build drops only those.

export const BOOLEANS = `
  agentPushNotifEnabled alwaysThinkingEnabled attribution.sessionUrl autoCompactEnabled autoMemoryEnabled
  autoMode.classifyAllShell autoScrollEnabled awaySummaryEnabled axScreenReader disableAgentView disableAllHooks
  disableArtifact disableBundledSkills disableClaudeAiConnectors disableRemoteControl disableSkillShellExecution
  disableWorkflows emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows
  enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled includeCoAuthoredBy
  includeGitInstructions inputNeededNotifEnabled isolatePeerMachines prefersReducedMotion promptSuggestionEnabled
  remoteControlAtStartup respectGitignore respondToBashCommands sandbox.allowAppleEvents
  sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.enableWeakerNestedSandbox
  sandbox.enableWeakerNetworkIsolation sandbox.enabled sandbox.failIfUnavailable showClearContextOnPlanAccept
  showThinkingSummaries showTurnDuration skipAutoPermissionPrompt skipDangerousModePermissionPrompt
  skipWebFetchPreflight spinnerTipsEnabled switchModelsOnFlag syncClaudeAiSkills syntaxHighlightingDisabled
  terminalProgressBarEnabled terminalTitleFromRename useAutoModeDuringPlan verbose voiceEnabled
  wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled`;

export const TEXTS = `
  agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory autoUpdatesChannel awsAuthRefresh
  awsCredentialExport defaultShell disableAutoMode disableDeepLinkRegistration gcpAuthRefresh language minimumVersion
  model otelHeadersHelper outputStyle permissions.disableBypassPermissionsMode plansDirectory prUrlTemplate
  processWrapper remote.defaultEnvironmentId tui workflowSizeGuideline worktree.baseRef`;

export const LISTS = `
  allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars
  permissions.additionalDirectories permissions.allow permissions.ask permissions.deny sandbox.excludedCommands
  sandbox.filesystem.allowWrite sandbox.network.allowedDomains sshConfigs worktree.sparsePaths
  worktree.symlinkDirectories`;

export const OBJECTS = `
  autoMode env fileSuggestion modelOverrides permissions pluginConfigs sandbox sandbox.filesystem
  sandbox.ignoreViolations sandbox.network sandbox.ripgrep spinnerVerbs voice worktree`;
