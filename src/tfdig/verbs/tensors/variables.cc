#include "tfdig/verbs/tensors/variables.h"

#include <map>

#include "tfdig/base/errors.h"
#include "tfdig/io/foreign.h"
#include "tfdig/messages/saved_model.pb.h"
#include "tfdig/messages/variable.pb.h"
#include "tfdig/proto/encoding.h"
#include "tfdig/tensor/slices.h"
#include "tfdig/verbs/tensors/common.h"

namespace tfdig {

Table ListVariables(const FileSystem& files, const std::string& prefix,
                    const Selection& selection) {
  const std::string path = prefix + ".meta";
  if (!files.IsFile(path)) {
    throw NotFound(
        {.file = path,
         .cause = "it is missing, and --variables reads it",
         .way_out = "only TensorFlow 1's Saver writes one; `ls` without the flag needs none"});
  }
  const Bytes bytes = files.Open(path)->ReadAll();
  RefuseStandIn(bytes.view, path);
  tensorflow::MetaGraphDef meta;
  std::vector<std::string> skipped;
  ParseMessage(bytes, DetectEncoding(bytes.view), meta, path, &skipped);

  std::map<std::string, Value> rows;
  for (const std::string& serialized :
       (*meta.mutable_collection_def())["variables"].bytes_list().value()) {
    tensorflow::VariableDef variable;
    ParseBinary(serialized, variable, path);
    std::string name = variable.variable_name();
    if (name.ends_with(":0")) name.resize(name.size() - 2);
    if (!selection.Keeps(name)) continue;
    Value& row = rows[name] =
        Value::Object({{"name", name}, {"tensor", name}, {"trainable", variable.trainable()}});
    if (!variable.has_save_slice_info_def()) continue;
    const Value slice = DescribeSlice(variable.save_slice_info_def());
    row.Set("tensor", slice["full_name"]).Set("spec", slice["spec"]).Set("slice", slice);
  }
  Table table{.columns = {{"name"}, {"tensor"}, {"trainable"}, {"spec", Unit::kPlain, "slice"}}};
  for (auto& named : rows) table.rows.push_back(std::move(named.second));
  return table;
}

}  // namespace tfdig
