# Writes the manual page (-Dpage) from the help of the program (-Dprogram), so that the two never disagree.

cmake_policy(VERSION 3.25)

# Gives what the program prints, escaped for roff.
function(ask result)
  execute_process(COMMAND "${program}" ${ARGN} OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE "\\" "\\e" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(REPLACE "'" "\\(aq" text "${text}")
  string(REPLACE "\n." "\n\\&." text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Gives the entries under a heading of the help as tagged paragraphs. An entry starts two spaces in, and its
# description follows a wide gap or a line break.
function(entries result help heading)
  string(REGEX MATCH "\n${heading}:((\n [^\n]+)+)" ignored "${help}")
  string(REGEX REPLACE "\n    +|   *([^ ])" "\t\\1" text "${CMAKE_MATCH_1}")
  string(REPLACE "\n\t" "\n.TP\n\\fB" text "${text}")
  string(REPLACE "\t" "\\fR\n\\&" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(examples result help)
  string(REGEX MATCH "\nExamples:((\n [^\n]+)+)" ignored "${help}")
  string(REPLACE "\n  " "\n" text "${CMAKE_MATCH_1}")
  set(${result} "\n.PP\n.EX${text}\n.EE" PARENT_SCOPE)
endfunction()

ask(version --version)
ask(overview --help)
string(REGEX MATCH "^[^\n]*" summary "${overview}")
entries(options "${overview}" Options)
set(text ".TH CLPORT 1 \"\" \"${version}\" \"User Commands\"
.nh
.ad l
.SH NAME
clport \\- OpenCL build\\-and\\-portability test harness
.SH SYNOPSIS
.B clport
.I COMMAND
[\\fIOPTIONS\\fR] [\\fIPATH\\fR...]
.SH DESCRIPTION
${summary}
.SH OPTIONS${options}
.SH COMMANDS")

string(REGEX MATCH "\n(Subc|C)ommands:((\n [^\n]+)+)" ignored "${overview}")
string(REGEX MATCHALL "\n  [a-z]+" commands "${CMAKE_MATCH_2}")
if(NOT commands)
  message(WARNING "The manual page lacks the commands: this version of CLI11 lays out its help differently")
endif()
foreach(command IN LISTS commands)
  string(STRIP "${command}" command)
  ask(help ${command} --help)
  string(REGEX MATCH "^[^\n]*" summary "${help}")
  string(REGEX MATCH "\nUsage: ([^\n]*)" ignored "${help}")
  string(APPEND text "\n.SS ${CMAKE_MATCH_1}\n${summary}")
  entries(positionals "${help}" Positionals)
  entries(options "${help}" Options)
  string(REGEX REPLACE "\n.TP\n[^\n]*help.fR\n[^\n]*" "" options "${options}")
  # The stages take the options of one another, which are printed once.
  string(MD5 key "${positionals}${options}")
  if(NOT options STREQUAL "" AND DEFINED first_with_${key})
    string(APPEND text ".\nIt takes the arguments of\n.BR \"clport ${first_with_${key}}\" .")
  else()
    set(first_with_${key} ${command})
    string(APPEND text ".${positionals}${options}")
  endif()
  examples(lines "${help}")
  string(APPEND text "${lines}")
endforeach()

string(REGEX MATCH "\nExit status: ([^\n]*)" ignored "${overview}")
string(APPEND text "\n.SH EXIT STATUS\n${CMAKE_MATCH_1}\n.SH EXAMPLES")
examples(lines "${overview}")
string(REPLACE "\n.PP" "" lines "${lines}")
file(WRITE "${page}" "${text}${lines}
.SH ENVIRONMENT
.TP
.B CLPORT_CACHE_DIR
The folder of the cache.
.TP
.B CLPORT_PYTHON
The Python that writes reports and evaluates references.
.TP
.B OCL_ICD_VENDORS
The folder of the .icd files that name the drivers.
.TP
.B NO_COLOR
If it is not empty, findings are printed without colour.
.TP
.B GITHUB_ACTIONS
If it is true, findings also become annotations and a job summary.
.SH SEE ALSO
The manual in
.I share/doc/clport
of the installation, and
.BR clinfo (1).
")
