package markup

// Verso's blueprints, whose statements are plasTeX's. The Lean code beside one is no statement of its own.
var _ = register(generator{
	roles: roles{
		Control:   ".hover-container, .hover-info, .tactic-state, .narrow-only, .bp_code_summary_indicator",
		SetApart:  ".bp_label, .bp_external_decl_kind",
		Formula:   "code.bp_math",
		Inert:     ".bp_external_decl_list, .bp_code_panel, .lean",
		Uses:      ".bp_extra_slot_uses",
		Backlinks: ".bp_extra_slot_used_by",
	},
})
