// The flags of messages.
#pragma once

#include "tfdig/verbs/common_flags.h"

namespace tfdig::message {

constexpr TextFlag kTypeFlag{
    {"type", "NAME", "", "read the file as this message, such as tensorflow.StepStats"}};
constexpr Switch kDelimitedFlag{
    {"delimited", "", "", "the file is a stream of messages, and so is what convert writes"}};
constexpr ChoiceFlag kEncodingFlag{
    {"encoding", "binary|text|json", "", "the input's encoding, if its content misleads"}};

}  // namespace tfdig::message
