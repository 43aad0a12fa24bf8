/* The table of options in words. */
#include "daemon/option_table.h"

void options_print_help(FILE *to) {
    fputs("Usage: gridsweepd [FLAG]...\n"
          "Holds tile maps and answers line-of-sight, collision and path queries over HTTP.\n\n",
          to);
    for (const option *opt = option_table; opt->name; opt++) {
        fprintf(to, "  --%s%s%s\n        %s", opt->name, opt->placeholder ? " " : "",
                opt->placeholder ? opt->placeholder : "", opt->help);
        if (opt->fallback && *opt->fallback)
            fprintf(to, " Default: %s.", opt->fallback);
        fputc('\n', to);
    }
    fputs("\nEach setting comes from its flag, else from the environment (GRIDSWEEP_DATA_DIR for\n"
          "--data-dir), else from the config file.\n",
          to);
}

void options_print_config(FILE *to) {
    fputs("# Settings of gridsweepd, shown with their defaults. Flags and GRIDSWEEP_* environment\n"
          "# variables override them. gridsweepd --print-config writes this file.\n",
          to);
    for (const option *opt = option_table; opt->name; opt++) {
        if (option_is_file_setting(opt))
            fprintf(to, "\n# %s\n#%s =%s%s\n", opt->help, opt->name, *opt->fallback ? " " : "",
                    opt->fallback);
    }
}

/* In roff a bare hyphen is typeset, and would not paste into a shell. */
static void print_roff(FILE *to, const char *text) {
    for (; *text; text++) {
        if (*text == '-')
            fputc('\\', to);
        fputc(*text, to);
    }
}

static void print_roff_option(FILE *to, const option *opt) {
    char entry[512];
    bool has_default = opt->fallback && *opt->fallback;
    snprintf(entry, sizeof entry, ".TP\n\\fB--%s\\fR \\fI%s\\fR\n%s%s%s%s\n", opt->name,
             opt->placeholder ? opt->placeholder : "", opt->help, has_default ? "\nDefault: " : "",
             has_default ? opt->fallback : "", has_default ? "." : "");
    print_roff(to, entry);
}

void options_print_manual(FILE *to) {
    fprintf(to, ".TH GRIDSWEEPD 8 \"\" \"gridsweep %s\"\n", gs_version());
    print_roff(to, ".SH NAME\n"
                   "gridsweepd - line of sight, collision and paths on tile maps, over HTTP\n"
                   ".SH SYNOPSIS\n"
                   "\\fBgridsweepd\\fR [\\fIFLAG\\fR]...\n"
                   ".SH DESCRIPTION\n"
                   "Holds tile maps and answers queries about them.\n"
                   "It stays in the foreground and logs to standard error.\n"
                   "It serves a viewer at / and describes its routes at /openapi.json.\n"
                   ".PP\n"
                   "Each setting comes from its flag, else from the environment\n"
                   "(GRIDSWEEP_DATA_DIR for --data-dir), else from the config file,\n"
                   "which has lines of \\fIname\\fR = \\fIvalue\\fR.\n"
                   ".SH OPTIONS\n");
    for (const option *opt = option_table; opt->name; opt++)
        print_roff_option(to, opt);
    print_roff(to, ".SH SIGNALS\n"
                   ".TP\nSIGHUP\n"
                   "Reads the tokens, the certificate and the --maps folder again.\n"
                   ".TP\nSIGTERM, SIGINT\n"
                   "Fails /readyz, finishes the requests in flight, and exits with 0.\n"
                   ".SH ENVIRONMENT\n"
                   ".TP\nSTATE_DIRECTORY\n"
                   "The default of --data-dir, unless there is a --database.\n"
                   ".TP\nCREDENTIALS_DIRECTORY\n"
                   "A folder whose files give defaults:");
    for (const option *opt = option_table; opt->name; opt++) {
        if (opt->credential) {
            fputs("\n.br\n", to);
            print_roff(to, opt->credential);
        }
    }
    print_roff(to, "\n.SH EXIT STATUS\n"
                   "0 on success, 1 after a failure, 2 for a faulty setting.\n"
                   ".SH EXAMPLE\n.nf\n"
                   "gridsweepd --maps /usr/share/gridsweep/maps &\n"
                   "curl \"http://127.0.0.1:8080/v1/maps/demo/sweep?from=500,200&to=900,500\"\n"
                   ".fi\n");
}
