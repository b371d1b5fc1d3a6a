// One layer on its way to becoming a module of PyTorch.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfdig/formats/keras/layer_map.h"
#include "tfdig/tensor/views/edits.h"

namespace tfdig::torch {

// What the modules of one model add to its plan.
struct Additions {
  std::vector<Edit> tensors;
  // From a sentence about settings to the modules that it concerns.
  std::map<std::string, std::vector<std::string>> advice;
  bool has_convolutions = false;
};

struct Module {
  std::string name;  // joined by dots
  std::string class_key;
  Json settings;
  // By role, until a rule takes them. An attention layer's are such as "query/kernel".
  std::map<std::string, Edit*, std::less<>> weights;
  std::string suffix;  // "_reverse" for the backward half of a two-way layer
  bool is_two_way = false;
  bool is_attention = false;
  std::string why_unsure;  // of the weights that no rule takes
  Additions* additions = nullptr;

  // Null if there is none.
  Edit* Find(std::string_view role) const;
  // Removes it from `weights`, and names it after `leaf`. Null if there is none.
  Edit* Take(std::string_view role, std::string_view leaf);
  // A new tensor, which stands beside `like` in the plan.
  void Add(const Edit& like, std::string_view leaf, LazyTensorPtr values, std::string step) const;
  void Advise(const std::string& sentence) const;
  std::string NameOf(std::string_view leaf) const;
};

// Gives the weights that it knows their names and layouts, and leaves the rest in `weights`.
void ApplyRules(Module& module);
// Tells of settings whose defaults differ between the frameworks.
void AdviseOnNorm(const Module& module, bool is_batch_norm);
void AdviseOnConvolution(const Module& module);
void AdviseOnRecurrence(const Module& module);

}  // namespace tfdig::torch
