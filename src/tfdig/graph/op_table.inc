// Written by scripts/make_op_table.py from TensorFlow 2.22.0.
R"ops(
A		out:1
Abort			error_msg=s: ""	exit_without_error=b: false
Abs	x:T	y:T
AccumulateNV2	inputs:N*T	sum:T
AccumulatorApplyGradient	&handle:7 local_step:9 gradient:dtype
AccumulatorNumAccumulated	&handle:7	num_accumulated:3
AccumulatorSetGlobalStep	&handle:7 new_global_step:9
AccumulatorTakeGradient	&handle:7 num_required:3	average:dtype
Acos	x:T	y:T
Acosh	x:T	y:T
Add	x:T y:T	z:T
AddManySparseToTensorsMap	sparse_indices:9 sparse_values:T sparse_shape:9	sparse_handles:9	container=s: ""	shared_name=s: ""
AddN	inputs:N*T	sum:T
AddSparseToTensorsMap	sparse_indices:9 sparse_values:T sparse_shape:9	sparse_handle:9	container=s: ""	shared_name=s: ""
AddV2	x:T y:T	z:T
AdjustContrast	images:T contrast_factor:1 min_value:1 max_value:1	output:1
AdjustContrastv2	images:T contrast_factor:1	output:T	T=type: DT_FLOAT
AdjustHue	images:T delta:1	output:T	T=type: DT_FLOAT
AdjustSaturation	images:T scale:1	output:T	T=type: DT_FLOAT
All	input:10 reduction_indices:Tidx	output:10	keep_dims=b: false	Tidx=type: DT_INT32
AllCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	seed=i: 0	seed2=i: 0
AllToAll	input:T group_assignment:3	output:T
Angle	input:T	output:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
AnonymousHashTable		table_handle:20
AnonymousIterator		handle:20
AnonymousIteratorV2		handle:20 deleter:21
AnonymousIteratorV3		handle:20
AnonymousMemoryCache		handle:20 deleter:21
AnonymousMultiDeviceIterator		handle:20 deleter:21
AnonymousMultiDeviceIteratorV3		handle:20
AnonymousMutableDenseHashTable	empty_key:key_dtype deleted_key:key_dtype	table_handle:20	value_shape=shape { }	initial_num_buckets=i: 131072	max_load_factor=f: 0.8
AnonymousMutableHashTable		table_handle:20
AnonymousMutableHashTableOfTensors		table_handle:20	value_shape=shape { }
AnonymousRandomSeedGenerator	seed:9 seed2:9	handle:20 deleter:21
AnonymousSeedGenerator	seed:9 seed2:9 reshuffle:10	handle:20 deleter:21
Any	input:10 reduction_indices:Tidx	output:10	keep_dims=b: false	Tidx=type: DT_INT32
ApplyAdaMax	&var:T &m:T &v:T beta1_power:T lr:T beta1:T beta2:T epsilon:T grad:T	&out:T	use_locking=b: false
ApplyAdadelta	&var:T &accum:T &accum_update:T lr:T rho:T epsilon:T grad:T	&out:T	use_locking=b: false
ApplyAdagrad	&var:T &accum:T lr:T grad:T	&out:T	use_locking=b: false	update_slots=b: true
ApplyAdagradDA	&var:T &gradient_accumulator:T &gradient_squared_accumulator:T grad:T lr:T l1:T l2:T global_step:9	&out:T	use_locking=b: false
ApplyAdagradV2	&var:T &accum:T lr:T epsilon:T grad:T	&out:T	use_locking=b: false	update_slots=b: true
ApplyAdam	&var:T &m:T &v:T beta1_power:T beta2_power:T lr:T beta1:T beta2:T epsilon:T grad:T	&out:T	use_locking=b: false	use_nesterov=b: false
ApplyAddSign	&var:T &m:T lr:T alpha:T sign_decay:T beta:T grad:T	&out:T	use_locking=b: false
ApplyCenteredRMSProp	&var:T &mg:T &ms:T &mom:T lr:T rho:T momentum:T epsilon:T grad:T	&out:T	use_locking=b: false
ApplyFtrl	&var:T &accum:T &linear:T grad:T lr:T l1:T l2:T lr_power:T	&out:T	use_locking=b: false	multiply_linear_by_lr=b: false
ApplyFtrlV2	&var:T &accum:T &linear:T grad:T lr:T l1:T l2:T l2_shrinkage:T lr_power:T	&out:T	use_locking=b: false	multiply_linear_by_lr=b: false
ApplyGradientDescent	&var:T alpha:T delta:T	&out:T	use_locking=b: false
ApplyMomentum	&var:T &accum:T lr:T grad:T momentum:T	&out:T	use_locking=b: false	use_nesterov=b: false
ApplyPowerSign	&var:T &m:T lr:T logbase:T sign_decay:T beta:T grad:T	&out:T	use_locking=b: false
ApplyProximalAdagrad	&var:T &accum:T lr:T l1:T l2:T grad:T	&out:T	use_locking=b: false
ApplyProximalGradientDescent	&var:T alpha:T l1:T l2:T delta:T	&out:T	use_locking=b: false
ApplyRMSProp	&var:T &ms:T &mom:T lr:T rho:T momentum:T epsilon:T grad:T	&out:T	use_locking=b: false
ApproxTopK	input:T	values:T indices:3	reduction_dimension=i: -1	recall_target=f: 0.95	is_max_k=b: true	reduction_input_size_override=i: -1	aggregate_to_topk=b: true
ApproximateEqual	x:T y:T	z:10	tolerance=f: 1e-05
ArgMax	input:T dimension:Tidx	output:output_type	Tidx=type: DT_INT32	output_type=type: DT_INT64
ArgMin	input:T dimension:Tidx	output:output_type	Tidx=type: DT_INT32	output_type=type: DT_INT64
AsString	input:T	output:7	precision=i: -1	scientific=b: false	shortest=b: false	width=i: -1	fill=s: ""
Asin	x:T	y:T
Asinh	x:T	y:T
Assert	condition:10 data:*T		summarize=i: 3
AssertCardinalityDataset	input_dataset:21 cardinality:9	handle:21
AssertNextDataset	input_dataset:21 transformations:7	handle:21
AssertPrevDataset	input_dataset:21 transformations:7	handle:21
Assign	&ref:T value:T	&output_ref:T	validate_shape=b: true	use_locking=b: true
AssignAdd	&ref:T value:T	&output_ref:T	use_locking=b: false
AssignAddVariableOp	resource:20 value:dtype
AssignSub	&ref:T value:T	&output_ref:T	use_locking=b: false
AssignSubVariableOp	resource:20 value:dtype
AssignVariableOp	resource:20 value:dtype		validate_shape=b: false
AssignVariableXlaConcatND	resource:20 inputs:N*T		paddings=list { }
Atan	x:T	y:T
Atan2	y:T x:T	z:T
Atanh	x:T	y:T
Attr
AttrBool
AttrBoolList
AttrDefault			a=s: "banana"
AttrEmptyListDefault			a=list { }
AttrEnum
AttrEnumList
AttrFloat
AttrListDefault			a=list { i: 5 i: 15 }
AttrListMin
AttrListTypeDefault	a:N*T b:N*T		T=type: DT_INT32
AttrMin
AttrPartialShape
AttrPartialShapeList
AttrShape
AttrShapeList
AttrTypeDefault	a:T		T=type: DT_INT32
AudioMicrofrontend	audio:5	filterbanks:out_type	sample_rate=i: 16000	window_size=i: 25	window_step=i: 10	num_channels=i: 32	upper_band_limit=f: 7500.0	lower_band_limit=f: 125.0	smoothing_bits=i: 10	even_smoothing=f: 0.025	odd_smoothing=f: 0.06	min_signal_remaining=f: 0.05	enable_pcan=b: false	pcan_strength=f: 0.95	pcan_offset=f: 80.0	gain_bits=i: 21	enable_log=b: true	scale_shift=i: 6	left_context=i: 0	right_context=i: 0	frame_stride=i: 1	zero_padding=b: false	out_scale=i: 1	out_type=type: DT_UINT16
AudioSpectrogram	input:1	spectrogram:1	magnitude_squared=b: false
AudioSummary	tag:7 tensor:1	summary:7	max_outputs=i: 3
AudioSummaryV2	tag:7 tensor:1 sample_rate:1	summary:7	max_outputs=i: 3
AutoShardDataset	input_dataset:21 num_workers:9 index:9	handle:21	auto_shard_policy=i: 0	num_replicas=i: 0
AvgPool	value:T	output:T	data_format=s: "NHWC"
AvgPool3D	input:T	output:T	data_format=s: "NDHWC"
AvgPool3DGrad	orig_input_shape:3 grad:T	output:T	data_format=s: "NDHWC"
AvgPoolGrad	orig_input_shape:3 grad:T	output:T	data_format=s: "NHWC"
B		out:1
BandedTriangularSolve	matrix:T rhs:T	output:T	lower=b: true	adjoint=b: false
Barrier		&handle:7	shapes=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
BarrierClose	&handle:7		cancel_pending_enqueues=b: false
BarrierIncompleteSize	&handle:7	size:3
BarrierInsertMany	&handle:7 keys:7 values:T
BarrierReadySize	&handle:7	size:3
BarrierTakeMany	&handle:7 num_elements:3	indices:9 keys:7 values:*component_types	allow_small_batch=b: false	wait_for_incomplete=b: false	timeout_ms=i: -1
Batch	in_tensors:*T	batched_tensors:*T batch_index:9 id:9	max_enqueued_batches=i: 10	allowed_batch_sizes=list { }	container=s: ""	shared_name=s: ""	batching_queue=s: ""
BatchCholesky	input:T	output:T
BatchCholeskyGrad	l:T grad:T	output:T
BatchDataset	input_dataset:21 batch_size:9	handle:21	metadata=s: ""
BatchDatasetV2	input_dataset:21 batch_size:9 drop_remainder:10	handle:21	parallel_copy=b: false	metadata=s: ""
BatchFFT	input:8	output:8
BatchFFT2D	input:8	output:8
BatchFFT3D	input:8	output:8
BatchFunction	in_tensors:*Tin captured_tensors:*Tcaptured	out_tensors:*Tout	max_enqueued_batches=i: 10	allowed_batch_sizes=list { }	container=s: ""	shared_name=s: ""	batching_queue=s: ""	low_priority_max_batch_size=i: 0	low_priority_batch_timeout_micros=i: 0	low_priority_allowed_batch_sizes=list { }	low_priority_max_enqueued_batches=i: 0	mixed_priority_policy=s: "low_priority_padding_with_max_batch_size"	batch_padding_policy=s: "PAD_UP"	enable_large_batch_splitting=b: false	enable_priority_aware_batch_scheduler=b: false	enable_priority_aware_batch_scheduler_resplit=b: false	per_criticality_batch_timeout_micros=list { }	enable_batching_task_lazy_cancellation=b: false	num_warmup_batch_threads=i: 0
BatchIFFT	input:8	output:8
BatchIFFT2D	input:8	output:8
BatchIFFT3D	input:8	output:8
BatchMatMul	x:T y:T	output:T	adj_x=b: false	adj_y=b: false	grad_x=b: false	grad_y=b: false
BatchMatMulV2	x:T y:T	output:T	adj_x=b: false	adj_y=b: false	grad_x=b: false	grad_y=b: false
BatchMatMulV3	x:Ta y:Tb	output:Tout	adj_x=b: false	adj_y=b: false	grad_x=b: false	grad_y=b: false
BatchMatrixBandPart	input:T num_lower:9 num_upper:9	band:T
BatchMatrixDeterminant	input:T	output:T
BatchMatrixDiag	diagonal:T	output:T
BatchMatrixDiagPart	input:T	diagonal:T
BatchMatrixInverse	input:T	output:T	adjoint=b: false
BatchMatrixSetDiag	input:T diagonal:T	output:T
BatchMatrixSolve	matrix:T rhs:T	output:T	adjoint=b: false
BatchMatrixSolveLs	matrix:T rhs:T l2_regularizer:2	output:T	fast=b: true
BatchMatrixTriangularSolve	matrix:T rhs:T	output:T	lower=b: true	adjoint=b: false
BatchNormWithGlobalNormalization	t:T m:T v:T beta:T gamma:T	result:T
BatchNormWithGlobalNormalizationGrad	t:T m:T v:T gamma:T backprop:T	dx:T dm:T dv:T db:T dg:T
BatchSelfAdjointEig	input:T	output:T
BatchSelfAdjointEigV2	input:T	e:T v:T	compute_v=b: true
BatchSvd	input:T	s:T u:T v:T	compute_uv=b: true	full_matrices=b: false
BatchToSpace	input:T crops:Tidx	output:T	Tidx=type: DT_INT32
BatchToSpaceND	input:T block_shape:Tblock_shape crops:Tcrops	output:T	Tblock_shape=type: DT_INT32	Tcrops=type: DT_INT32
BesselI0	x:T	y:T
BesselI0e	x:T	y:T
BesselI1	x:T	y:T
BesselI1e	x:T	y:T
BesselJ0	x:T	y:T
BesselJ1	x:T	y:T
BesselK0	x:T	y:T
BesselK0e	x:T	y:T
BesselK1	x:T	y:T
BesselK1e	x:T	y:T
BesselY0	x:T	y:T
BesselY1	x:T	y:T
Betainc	a:T b:T x:T	z:T
BiasAdd	value:T bias:T	output:T	data_format=s: "NHWC"
BiasAddGrad	out_backprop:T	output:T	data_format=s: "NHWC"
BiasAddV1	value:T bias:T	output:T
Binary	a:T b:T	out:T
Bincount	arr:3 size:3 weights:T	bins:T
Bitcast	input:T	output:type
BitwiseAnd	x:T y:T	z:T
BitwiseOr	x:T y:T	z:T
BitwiseXor	x:T y:T	z:T
BlockLSTM	seq_len_max:9 x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T	i:T cs:T f:T o:T ci:T co:T h:T	forget_bias=f: 1.0	cell_clip=f: 3.0	use_peephole=b: false
BlockLSTMGrad	seq_len_max:9 x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T i:T cs:T f:T o:T ci:T co:T h:T cs_grad:T h_grad:T	x_grad:T cs_prev_grad:T h_prev_grad:T w_grad:T wci_grad:T wcf_grad:T wco_grad:T b_grad:T
BlockLSTMGradV2	seq_len_max:9 x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T i:T cs:T f:T o:T ci:T co:T h:T cs_grad:T h_grad:T	x_grad:T cs_prev_grad:T h_prev_grad:T w_grad:T wci_grad:T wcf_grad:T wco_grad:T b_grad:T
BlockLSTMV2	seq_len_max:9 x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T	i:T cs:T f:T o:T ci:T co:T h:T	cell_clip=f: 0.0	use_peephole=b: false
BoostedTreesAggregateStats	node_ids:3 gradients:1 hessians:1 feature:3	stats_summary:1
BoostedTreesBucketize	float_values:num_features*1 bucket_boundaries:num_features*1	buckets:num_features*3
BoostedTreesCalculateBestFeatureSplit	node_id_range:3 stats_summary:1 l1:1 l2:1 tree_complexity:1 min_node_weight:1	node_ids:3 gains:1 feature_dimensions:3 thresholds:3 left_node_contribs:1 right_node_contribs:1 split_with_default_directions:7	split_type=s: "inequality"
BoostedTreesCalculateBestFeatureSplitV2	node_id_range:3 stats_summaries_list:num_features*1 split_types:7 candidate_feature_ids:3 l1:1 l2:1 tree_complexity:1 min_node_weight:1	node_ids:3 gains:1 feature_ids:3 feature_dimensions:3 thresholds:3 left_node_contribs:1 right_node_contribs:1 split_with_default_directions:7
BoostedTreesCalculateBestGainsPerFeature	node_id_range:3 stats_summary_list:num_features*1 l1:1 l2:1 tree_complexity:1 min_node_weight:1	node_ids_list:num_features*3 gains_list:num_features*1 thresholds_list:num_features*3 left_node_contribs_list:num_features*1 right_node_contribs_list:num_features*1
BoostedTreesCenterBias	tree_ensemble_handle:20 mean_gradients:1 mean_hessians:1 l1:1 l2:1	continue_centering:10
BoostedTreesCreateEnsemble	tree_ensemble_handle:20 stamp_token:9 tree_ensemble_serialized:7
BoostedTreesCreateQuantileStreamResource	quantile_stream_resource_handle:20 epsilon:1 num_streams:9		max_elements=i: 1099511627776
BoostedTreesDeserializeEnsemble	tree_ensemble_handle:20 stamp_token:9 tree_ensemble_serialized:7
BoostedTreesEnsembleResourceHandleOp		resource:20	container=s: ""	shared_name=s: ""
BoostedTreesExampleDebugOutputs	tree_ensemble_handle:20 bucketized_features:num_bucketized_features*3	examples_debug_outputs_serialized:7
BoostedTreesFlushQuantileSummaries	quantile_stream_resource_handle:20	summaries:num_features*1
BoostedTreesGetEnsembleStates	tree_ensemble_handle:20	stamp_token:9 num_trees:3 num_finalized_trees:3 num_attempted_layers:3 last_layer_nodes_range:3
BoostedTreesMakeQuantileSummaries	float_values:num_features*1 example_weights:1 epsilon:1	summaries:num_features*1
BoostedTreesMakeStatsSummary	node_ids:3 gradients:1 hessians:1 bucketized_features_list:num_features*3	stats_summary:1
BoostedTreesPredict	tree_ensemble_handle:20 bucketized_features:num_bucketized_features*3	logits:1
BoostedTreesQuantileStreamResourceAddSummaries	quantile_stream_resource_handle:20 summaries:num_features*1
BoostedTreesQuantileStreamResourceDeserialize	quantile_stream_resource_handle:20 bucket_boundaries:num_streams*1
BoostedTreesQuantileStreamResourceFlush	quantile_stream_resource_handle:20 num_buckets:9		generate_quantiles=b: false
BoostedTreesQuantileStreamResourceGetBucketBoundaries	quantile_stream_resource_handle:20	bucket_boundaries:num_features*1
BoostedTreesQuantileStreamResourceHandleOp		resource:20	container=s: ""	shared_name=s: ""
BoostedTreesSerializeEnsemble	tree_ensemble_handle:20	stamp_token:9 tree_ensemble_serialized:7
BoostedTreesSparseAggregateStats	node_ids:3 gradients:1 hessians:1 feature_indices:3 feature_values:3 feature_shape:3	stats_summary_indices:3 stats_summary_values:1 stats_summary_shape:3
BoostedTreesSparseCalculateBestFeatureSplit	node_id_range:3 stats_summary_indices:3 stats_summary_values:1 stats_summary_shape:3 l1:1 l2:1 tree_complexity:1 min_node_weight:1	node_ids:3 gains:1 feature_dimensions:3 thresholds:3 left_node_contribs:1 right_node_contribs:1 split_with_default_directions:7	split_type=s: "inequality"
BoostedTreesTrainingPredict	tree_ensemble_handle:20 cached_tree_ids:3 cached_node_ids:3 bucketized_features:num_bucketized_features*3	partial_logits:1 tree_ids:3 node_ids:3
BoostedTreesUpdateEnsemble	tree_ensemble_handle:20 feature_ids:3 node_ids:num_features*3 gains:num_features*1 thresholds:num_features*3 left_node_contribs:num_features*1 right_node_contribs:num_features*1 max_depth:3 learning_rate:1
BoostedTreesUpdateEnsembleV2	tree_ensemble_handle:20 feature_ids:num_groups*3 dimension_ids:num_features*3 node_ids:num_features*3 gains:num_features*1 thresholds:num_features*3 left_node_contribs:num_features*1 right_node_contribs:num_features*1 split_types:num_features*7 max_depth:3 learning_rate:1 pruning_mode:3		logits_dimension=i: 1	num_groups=i: 1
BroadcastArgs	s0:T s1:T	r0:T	T=type: DT_INT32
BroadcastGradientArgs	s0:T s1:T	r0:T r1:T	T=type: DT_INT32
BroadcastTo	input:T shape:Tidx	output:T	Tidx=type: DT_INT32
Bucketize	input:T	output:3
BytesProducedStatsDataset	input_dataset:21 tag:7	handle:21
CSRSparseMatrixComponents	csr_sparse_matrix:21 index:3	row_ptrs:3 col_inds:3 values:type
CSRSparseMatrixToDense	sparse_input:21	dense_output:type
CSRSparseMatrixToSparseTensor	sparse_matrix:21	indices:9 values:type dense_shape:9
CSVDataset	filenames:7 compression_type:7 buffer_size:9 header:10 field_delim:7 use_quote_delim:10 na_value:7 select_cols:9 record_defaults:*output_types	handle:21
CSVDatasetV2	filenames:7 compression_type:7 buffer_size:9 header:10 field_delim:7 use_quote_delim:10 na_value:7 select_cols:9 record_defaults:*output_types exclude_cols:9	handle:21
CTCBeamSearchDecoder	inputs:T sequence_length:3	decoded_indices:top_paths*9 decoded_values:top_paths*9 decoded_shape:top_paths*9 log_probability:T	merge_repeated=b: true	T=type: DT_FLOAT
CTCGreedyDecoder	inputs:T sequence_length:3	decoded_indices:9 decoded_values:9 decoded_shape:9 log_probability:T	merge_repeated=b: false	blank_index=i: -1	T=type: DT_FLOAT
CTCLoss	inputs:T labels_indices:9 labels_values:3 sequence_length:3	loss:T gradient:T	preprocess_collapse_repeated=b: false	ctc_merge_repeated=b: true	ignore_longer_outputs_than_inputs=b: false	T=type: DT_FLOAT
CTCLossV2	inputs:1 labels_indices:9 labels_values:3 sequence_length:3	loss:1 gradient:1	preprocess_collapse_repeated=b: false	ctc_merge_repeated=b: true	ignore_longer_outputs_than_inputs=b: false
CacheDataset	input_dataset:21 filename:7	handle:21	metadata=s: ""
CacheDatasetV2	input_dataset:21 filename:7 cache:20	handle:21	metadata=s: ""
CalibrationStatisticsSaver	args:*Tin
Case	branch_index:3 input:*Tin	output:*Tout	output_shapes=list { }
Cast	x:SrcT	y:DstT	Truncate=b: false
Ceil	x:T	y:T
CheckNumerics	tensor:T	output:T
CheckNumericsV2	tensor:T	output:T
CheckPinned	tensor:T	output:T
Cholesky	input:T	output:T
CholeskyGrad	l:T grad:T	output:T
ChooseFastestBranchDataset	input_dataset:21 ratio_numerator:9 ratio_denominator:9 other_arguments:*Targuments	handle:21
ChooseFastestDataset	input_datasets:N*21	handle:21
ClipByValue	t:T clip_value_min:T clip_value_max:T	output:T
CloseSummaryWriter	writer:20
CollateTPUEmbeddingMemory	memory_configs:N*7	merged_memory_config:7
CollectiveAllToAllV2	input:T group_size:3 group_key:3 instance_key:3 ordering_token:Nordering_token*20	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0	is_stateless=b: false	Nordering_token=i: 0
CollectiveAllToAllV3	input:T communicator:20 group_assignment:3	data:T	timeout_seconds=f: 0.0
CollectiveAssignGroupV2	group_assignment:3 device_index:3 base_key:3	group_size:3 group_key:3
CollectiveBcastRecv		data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveBcastRecvV2	group_size:3 group_key:3 instance_key:3 shape:Tshape	data:T	Tshape=type: DT_INT32	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveBcastSend	input:T	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveBcastSendV2	input:T group_size:3 group_key:3 instance_key:3	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveGather	input:T	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveGatherV2	input:T group_size:3 group_key:3 instance_key:3 ordering_token:Nordering_token*20	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0	is_stateless=b: false	Nordering_token=i: 0
CollectiveInitializeCommunicator	group_key:3 rank:3 group_size:3	communicator:20	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectivePermute	input:T source_target_pairs:3	output:T
CollectiveReduce	input:T	data:T	wait_for=list { }	communication_hint=s: "auto"	timeout_seconds=f: 0.0
CollectiveReduceScatterV2	input:T group_size:3 group_key:3 instance_key:3 ordering_token:Nordering_token*20	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0	is_stateless=b: false	Nordering_token=i: 0	max_subdivs_per_device=i: -1
CollectiveReduceV2	input:T group_size:3 group_key:3 instance_key:3 ordering_token:Nordering_token*20	data:T	communication_hint=s: "auto"	timeout_seconds=f: 0.0	is_stateless=b: false	Nordering_token=i: 0	max_subdivs_per_device=i: -1
CollectiveReduceV3	input:T communicator:20 group_assignment:3	data:T	timeout_seconds=f: 0.0
CombinedNonMaxSuppression	boxes:1 scores:1 max_output_size_per_class:3 max_total_size:3 iou_threshold:1 score_threshold:1	nmsed_boxes:1 nmsed_scores:1 nmsed_classes:1 valid_detections:3	pad_per_class=b: false	clip_boxes=b: true
Complex	real:T imag:T	out:Tout	T=type: DT_FLOAT	Tout=type: DT_COMPLEX64
ComplexAbs	x:T	y:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
ComplexStruct		a:n_a*3 b:n_b*9 c:*t_c
CompositeTensorVariantFromComponents	components:*Tcomponents	encoded:21
CompositeTensorVariantToComponents	encoded:21	components:*Tcomponents
CompressElement	components:*input_types	compressed:21
ComputeAccidentalHits	true_classes:9 sampled_candidates:9	indices:3 ids:9 weights:1	seed=i: 0	seed2=i: 0
ComputeBatchSize	input_dataset:21	batch_size:9
ComputeDedupDataSize		num_elements:3
ComputeDedupDataSizeV2		num_elements:3
ComputeDedupDataTupleMask		output_shape:3
ComputeDedupDataTupleMaskV2		output_shape:3
Concat	concat_dim:3 values:N*T	output:T
ConcatOffset	concat_dim:3 shape:N*shape_type	offset:N*shape_type	shape_type=type: DT_INT32
ConcatV2	values:N*T axis:Tidx	output:T	Tidx=type: DT_INT32
ConcatenateDataset	input_dataset:21 another_dataset:21	handle:21	metadata=s: ""
ConditionalAccumulator		&handle:7	container=s: ""	shared_name=s: ""	reduction_type=s: "MEAN"
ConfigureAndInitializeGlobalTPU		output:3	use_tfrt_host_runtime=b: true
ConfigureDistributedTPU		topology:7	embedding_config=s: ""	tpu_embedding_config=s: ""	is_global_init=b: false	enable_whole_mesh_compilations=b: false	compilation_failure_closes_chips=b: true	tpu_cancellation_closes_chips=i: 0
ConfigureTPUEmbedding
ConfigureTPUEmbeddingHost	common_config:7 memory_config:7	network_config:7
ConfigureTPUEmbeddingMemory	common_config:7	memory_config:7
Conj	input:T	output:T	T=type: DT_COMPLEX64
ConjugateTranspose	x:T perm:Tperm	y:T	Tperm=type: DT_INT32
ConnectTPUEmbeddingHosts	network_configs:N*7
Const		output:dtype
ConstructionFails
ConsumeMutexLock	mutex_lock:21
ControlTrigger
Conv	input:T filter:T	output:T	explicit_paddings=list { }	data_format=s: "CHANNELS_LAST"	dilations=list { }	batch_dims=i: 1	groups=i: 1
Conv2D	input:T filter:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Conv2DBackpropFilter	input:T filter_sizes:3 out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Conv2DBackpropFilterV2	input:T filter:T out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Conv2DBackpropInput	input_sizes:3 filter:T out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Conv2DBackpropInputV2	input:T filter:T out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Conv3D	input:T filter:T	output:T	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
Conv3DBackpropFilter	input:T filter:T out_backprop:T	output:T	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
Conv3DBackpropFilterV2	input:T filter_sizes:3 out_backprop:T	output:T	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
Conv3DBackpropInput	input:T filter:T out_backprop:T	output:T	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
Conv3DBackpropInputV2	input_sizes:Tshape filter:T out_backprop:T	output:T	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }	Tshape=type: DT_INT32
ConvertToCooTensor	indices_or_row_splits:3 values:3 weights:1	row_ids:3 col_ids:3 gains:1
ConvertToListOfSparseCoreCooTensors	indices_or_row_splits:3 values:3 weights:1	row_ids_list:num_sc_per_chip*3 col_ids_list:num_sc_per_chip*3 gains_list:num_sc_per_chip*1
ConvertToSparseCoreCsrWrappedCooTensor	sorted_row_ids_list:num_sc_per_chip*3 sorted_col_ids_list:num_sc_per_chip*3 sorted_gains_list:num_sc_per_chip*1 id_counts_list:num_sc_per_chip*3 splits:9	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 row_pointers_unpadded_size:3 ids_unpadded_size:3 num_minibatches_per_sc:3
Copy	input:T	output:T	tensor_name=s: ""	debug_ops_spec=list { }
CopyHost	input:T	output:T	tensor_name=s: ""	debug_ops_spec=list { }
CopyOp	a:T	b:T
CopyToMesh	input:T	output:T
CopyToMeshGrad	input:T forward_input:T	output:T
Cos	x:T	y:T
Cosh	x:T	y:T
CountUpTo	&ref:T	output:T
CreateSummaryDbWriter	writer:20 db_uri:7 experiment_name:7 run_name:7 user_name:7
CreateSummaryFileWriter	writer:20 logdir:7 max_queue:3 flush_millis:3 filename_suffix:7
CropAndResize	image:T boxes:1 box_ind:3 crop_size:3	crops:1	method=s: "bilinear"	extrapolation_value=f: 0.0
CropAndResizeGradBoxes	grads:1 image:T boxes:1 box_ind:3	output:1	method=s: "bilinear"
CropAndResizeGradImage	grads:1 boxes:1 box_ind:3 image_size:3	output:T	method=s: "bilinear"
Cross	a:T b:T	product:T
CrossReplicaSum	input:T group_assignment:3	output:T
CudnnRNN	input:T input_h:T input_c:T params:T	output:T output_h:T output_c:T reserve_space:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	is_training=b: true
CudnnRNNBackprop	input:T input_h:T input_c:T params:T output:T output_h:T output_c:T output_backprop:T output_h_backprop:T output_c_backprop:T reserve_space:T	input_backprop:T input_h_backprop:T input_c_backprop:T params_backprop:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0
CudnnRNNBackpropV2	input:T input_h:T input_c:T params:T output:T output_h:T output_c:T output_backprop:T output_h_backprop:T output_c_backprop:T reserve_space:T host_reserved:6	input_backprop:T input_h_backprop:T input_c_backprop:T params_backprop:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0
CudnnRNNBackpropV3	input:T input_h:T input_c:T params:T sequence_lengths:3 output:T output_h:T output_c:T output_backprop:T output_h_backprop:T output_c_backprop:T reserve_space:T host_reserved:6	input_backprop:T input_h_backprop:T input_c_backprop:T params_backprop:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	num_proj=i: 0	time_major=b: true
CudnnRNNCanonicalToParams	num_layers:3 num_units:3 input_size:3 weights:num_params*T biases:num_params*T	params:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0
CudnnRNNCanonicalToParamsV2	num_layers:3 num_units:3 input_size:3 weights:num_params_weights*T biases:num_params_biases*T	params:T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	num_proj=i: 0
CudnnRNNParamsSize	num_layers:3 num_units:3 input_size:3	params_size:S	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	num_proj=i: 0
CudnnRNNParamsToCanonical	num_layers:3 num_units:3 input_size:3 params:T	weights:num_params*T biases:num_params*T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0
CudnnRNNParamsToCanonicalV2	num_layers:3 num_units:3 input_size:3 params:T	weights:num_params_weights*T biases:num_params_biases*T	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	num_proj=i: 0
CudnnRNNV2	input:T input_h:T input_c:T params:T	output:T output_h:T output_c:T reserve_space:T host_reserved:6	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	is_training=b: true
CudnnRNNV3	input:T input_h:T input_c:T params:T sequence_lengths:3	output:T output_h:T output_c:T reserve_space:T host_reserved:6	rnn_mode=s: "lstm"	input_mode=s: "linear_input"	direction=s: "unidirectional"	dropout=f: 0.0	seed=i: 0	seed2=i: 0	num_proj=i: 0	is_training=b: true	time_major=b: true
Cumprod	x:T axis:Tidx	out:T	exclusive=b: false	reverse=b: false	Tidx=type: DT_INT32
Cumsum	x:T axis:Tidx	out:T	exclusive=b: false	reverse=b: false	Tidx=type: DT_INT32
CumulativeLogsumexp	x:T axis:Tidx	out:T	exclusive=b: false	reverse=b: false	Tidx=type: DT_INT32
CustomAggregator	input:1	output:1 min:1 max:1 histogram:9	calibration_method=i: 0	num_bins=i: 0	min_percentile=f: 0.0	max_percentile=f: 0.0
DTensorAllGather	input:T	output:T
DTensorAllReduce	input:T group_assignment:3	output:T
DTensorAllScatter	input:T	output:T
DTensorAllToAll	input:T	output:T
DTensorReduceScatter	input:T group_assignment:3 scatter_dimension:3	output:T
DTensorRestoreV2	prefix:7 tensor_names:7 shape_and_slices:7	tensors:*dtypes
DTensorSetGlobalTPUArray	topology:7
DataFormatDimMap	x:T	y:T	T=type: DT_INT32	src_format=s: "NHWC"	dst_format=s: "NCHW"
DataFormatVecPermute	x:T	y:T	T=type: DT_INT32	src_format=s: "NHWC"	dst_format=s: "NCHW"
DataServiceDataset	dataset_id:9 processing_mode:7 address:7 protocol:7 job_name:7 max_outstanding_requests:9 iteration_counter:20	handle:21	task_refresh_interval_hint_ms=i: -1	data_transfer_protocol=s: ""	target_workers=s: "AUTO"	cross_trainer_cache_options=s: ""
DataServiceDatasetV2	dataset_id:9 processing_mode:7 address:7 protocol:7 job_name:7 consumer_index:9 num_consumers:9 max_outstanding_requests:9 iteration_counter:20	handle:21	task_refresh_interval_hint_ms=i: -1	data_transfer_protocol=s: ""	target_workers=s: "AUTO"	cross_trainer_cache_options=s: ""
DataServiceDatasetV3	dataset_id:9 processing_mode:7 address:7 protocol:7 job_name:7 consumer_index:9 num_consumers:9 max_outstanding_requests:9 iteration_counter:20	handle:21	task_refresh_interval_hint_ms=i: -1	data_transfer_protocol=s: ""	target_workers=s: "AUTO"	uncompress=b: false	cross_trainer_cache_options=s: ""
DataServiceDatasetV4	dataset_id:7 processing_mode:7 address:7 protocol:7 job_name:7 consumer_index:9 num_consumers:9 max_outstanding_requests:9 iteration_counter:20	handle:21	task_refresh_interval_hint_ms=i: -1	data_transfer_protocol=s: ""	target_workers=s: "AUTO"	uncompress=b: false	cross_trainer_cache_options=s: ""
DatasetCardinality	input_dataset:21	cardinality:9	cardinality_options=s: ""
DatasetFingerprint	input_dataset:21	fingerprint:23
DatasetFromGraph	graph_def:7	handle:21
DatasetToGraph	input_dataset:21	graph:7	stateful_whitelist=list { }	allow_stateful=b: false	strip_device_assignment=b: false
DatasetToGraphV2	input_dataset:21	graph:7	external_state_policy=i: 0	strip_device_assignment=b: false
DatasetToSingleElement	dataset:21	components:*output_types	metadata=s: ""
DatasetToTFRecord	input_dataset:21 filename:7 compression_type:7
Dawsn	x:T	y:T
DebugGradientIdentity	input:T	output:T
DebugGradientRefIdentity	&input:T	&output:T
DebugIdentity	input:T	output:T	device_name=s: ""	tensor_name=s: ""	debug_urls=list { }	gated_grpc=b: false
DebugIdentityV2	input:T	output:T	tfdbg_context_id=s: ""	op_name=s: ""	output_slot=i: -1	tensor_debug_mode=i: -1	debug_urls=list { }	circular_buffer_size=i: 1000	tfdbg_run_id=s: ""
DebugIdentityV3	input:T	output:T	device_name=s: ""	tensor_name=s: ""	io_of_node=s: ""	is_input=b: false	io_index=i: -1	debug_urls=list { }	gated_grpc=b: false
DebugNanCount	input:T	output:9	device_name=s: ""	tensor_name=s: ""	debug_urls=list { }	gated_grpc=b: false
DebugNumericSummary	input:T	output:2	device_name=s: ""	tensor_name=s: ""	debug_urls=list { }	lower_bound=f: -inf	upper_bound=f: inf	mute_if_healthy=b: false	gated_grpc=b: false
DebugNumericSummaryV2	input:T	output:output_dtype	output_dtype=type: DT_FLOAT	tensor_debug_mode=i: -1	tensor_id=i: -1
DecodeAndCropJpeg	contents:7 crop_window:3	image:4	channels=i: 0	ratio=i: 1	fancy_upscaling=b: true	try_recover_truncated=b: false	acceptable_fraction=f: 1.0	dct_method=s: ""
DecodeBase64	input:7	output:7
DecodeBmp	contents:7	image:4	channels=i: 0
DecodeCSV	records:7 record_defaults:*OUT_TYPE	output:*OUT_TYPE	field_delim=s: ","	use_quote_delim=b: true	na_value=s: ""	select_cols=list { }
DecodeCompressed	bytes:7	output:7	compression_type=s: ""
DecodeGif	contents:7	image:4
DecodeImage	contents:7	image:dtype	channels=i: 0	dtype=type: DT_UINT8	expand_animations=b: true
DecodeJSONExample	json_examples:7	binary_examples:7
DecodeJpeg	contents:7	image:4	channels=i: 0	ratio=i: 1	fancy_upscaling=b: true	try_recover_truncated=b: false	acceptable_fraction=f: 1.0	dct_method=s: ""
DecodeJxl	contents:7	image:dtype	channels=i: 0	dtype=type: DT_UINT8
DecodePaddedRaw	input_bytes:7 fixed_length:3	output:out_type	little_endian=b: true
DecodePng	contents:7	image:dtype	channels=i: 0	dtype=type: DT_UINT8
DecodeProtoV2	bytes:7	sizes:3 values:*output_types	descriptor_source=s: "local://"	message_format=s: "binary"	sanitize=b: false
DecodeRaw	bytes:7	output:out_type	little_endian=b: true
DecodeWav	contents:7	audio:1 sample_rate:3	desired_channels=i: -1	desired_samples=i: -1
DecodeWebP	contents:7	image:dtype	channels=i: 0	dtype=type: DT_UINT8
DeepCopy	x:T	y:T
DefaultAttrs			string_val=s: "abc"	string_list_val=list { s: "abc" s: "" }	int_val=i: 123	int_list_val=list { i: 1 i: 2 i: 3 }	float_val=f: 10.0	float_list_val=list { f: 10.0 }	bool_val=b: true	bool_list_val=list { b: true b: false }	type_val=type: DT_INT32	type_list_val=list { type: DT_INT32 type: DT_FLOAT }	shape_val=shape { dim { size: 2 } dim { size: 1 } }	shape_list_val=list { shape { } shape { dim { size: 1 } } }	tensor_val=tensor { dtype: DT_INT32 tensor_shape { } int_val: 1 }	tensor_list_val=list { tensor { dtype: DT_INT32 tensor_shape { } int_val: 1 } }
DeleteIterator	handle:20 deleter:21
DeleteMemoryCache	handle:20 deleter:21
DeleteMultiDeviceIterator	multi_device_iterator:20 iterators:N*20 deleter:21
DeleteRandomSeedGenerator	handle:20 deleter:21
DeleteRpcFutureResource	handle:20 deleter:21
DeleteSeedGenerator	handle:20 deleter:21
DeleteSessionTensor	handle:7
DenseBincount	input:Tidx size:Tidx weights:T	output:T	binary_output=b: false
DenseCountSparseOutput	values:T weights:output_type	output_indices:9 output_values:output_type output_dense_shape:9	minlength=i: -1	maxlength=i: -1
DenseToCSRSparseMatrix	dense_input:T indices:9	sparse_output:21
DenseToDenseSetOperation	set1:T set2:T	result_indices:9 result_values:T result_shape:9	validate_indices=b: true
DenseToSparseBatchDataset	input_dataset:21 batch_size:9 row_shape:9	handle:21
DenseToSparseSetOperation	set1:T set2_indices:9 set2_values:T set2_shape:9	result_indices:9 result_values:T result_shape:9	validate_indices=b: true
DepthToSpace	input:T	output:T	data_format=s: "NHWC"
DepthwiseConv2dNative	input:T filter:T	output:T	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
DepthwiseConv2dNativeBackpropFilter	input:T filter_sizes:3 out_backprop:T	output:T	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
DepthwiseConv2dNativeBackpropInput	input_sizes:3 filter:T out_backprop:T	output:T	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
Dequantize	input:T min_range:1 max_range:1	output:dtype	mode=s: "MIN_COMBINED"	narrow_range=b: false	axis=i: -1	dtype=type: DT_FLOAT
DeserializeIterator	resource_handle:20 serialized:21
DeserializeManySparse	serialized_sparse:7	sparse_indices:9 sparse_values:dtype sparse_shape:9
DeserializeSparse	serialized_sparse:Tserialized	sparse_indices:9 sparse_values:dtype sparse_shape:9	Tserialized=type: DT_STRING
DestroyResourceOp	resource:20		ignore_lookup_error=b: true
DestroyTemporaryVariable	&ref:T	value:T
DeviceIndex		index:3
DevicePlacementOp		device:7
Diag	diagonal:T	output:T
DiagPart	input:T	diagonal:T
Digamma	x:T	y:T
Dilation2D	input:T filter:T	output:T
Dilation2DBackpropFilter	input:T filter:T out_backprop:T	filter_backprop:T
Dilation2DBackpropInput	input:T filter:T out_backprop:T	in_backprop:T
DirectedInterleaveDataset	selector_input_dataset:21 data_input_datasets:N*21	handle:21	stop_on_empty_dataset=b: false
DisableCopyOnRead	resource:20
DistributedSave	dataset:21 directory:7 address:7		metadata=s: ""
Div	x:T y:T	z:T
DivNoNan	x:T y:T	z:T
DrawBoundingBoxes	images:T boxes:1	output:T	T=type: DT_FLOAT
DrawBoundingBoxesV2	images:T boxes:1 colors:1	output:T	T=type: DT_FLOAT
DtypeWithDefaultOp	in:T	dtype:7	T=type: DT_UINT8
DummyIterationCounter		handle:20
DummyMemoryCache		handle:20
DummySeedGenerator		handle:20
DumpTensor	tensor_data:T
DynamicEnqueueTPUEmbeddingArbitraryTensorBatch	sample_indices_or_row_splits:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7 device_ordinal:3		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	combiners=list { }
DynamicEnqueueTPUEmbeddingRaggedTensorBatch	sample_splits:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7 device_ordinal:3		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	combiners=list { }	max_sequence_lengths=list { }	num_features=list { }
DynamicPartition	data:T partitions:3	outputs:num_partitions*T
DynamicStitch	indices:N*3 data:N*T	merged:T
EagerPyFunc	input:*Tin	output:*Tout	is_async=b: false
EditDistance	hypothesis_indices:9 hypothesis_values:T hypothesis_shape:9 truth_indices:9 truth_values:T truth_shape:9	output:1	normalize=b: true
Eig	input:T	e:Tout v:Tout	compute_v=b: true
Einsum	inputs:N*T	output:T
Elu	features:T	activations:T
EluGrad	gradients:T outputs:T	backprops:T
Empty	shape:3	output:dtype	init=b: false
EmptyTensorList	element_shape:shape_type max_num_elements:3	handle:21
EmptyTensorMap		handle:21
EncodeBase64	input:7	output:7	pad=b: false
EncodeJpeg	image:4	contents:7	format=s: ""	quality=i: 95	progressive=b: false	optimize_size=b: false	chroma_downsampling=b: true	density_unit=s: "in"	x_density=i: 300	y_density=i: 300	xmp_metadata=s: ""
EncodeJpegVariableQuality	images:4 quality:3	contents:7
EncodePng	image:T	contents:7	compression=i: -1	T=type: DT_UINT8
EncodeProto	sizes:3 values:*Tinput_types	bytes:7	descriptor_source=s: "local://"
EncodeWav	audio:1 sample_rate:3	contents:7
EnqueueTPUEmbeddingArbitraryTensorBatch	sample_indices_or_row_splits:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	device_ordinal=i: -1	combiners=list { }
EnqueueTPUEmbeddingBatch	batch:N*7 mode_override:7		device_ordinal=i: -1	combiners=list { }
EnqueueTPUEmbeddingIntegerBatch	batch:N*3 mode_override:7		device_ordinal=i: -1
EnqueueTPUEmbeddingRaggedTensorBatch	sample_splits:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	device_ordinal=i: -1	combiners=list { }	max_sequence_lengths=list { }	num_features=list { }
EnqueueTPUEmbeddingSparseBatch	sample_indices:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	device_ordinal=i: -1	combiners=list { }
EnqueueTPUEmbeddingSparseTensorBatch	sample_indices:N*T1 embedding_indices:N*T2 aggregation_weights:N*T3 mode_override:7		T1=type: DT_INT32	T2=type: DT_INT32	T3=type: DT_FLOAT	device_ordinal=i: -1	combiners=list { }	max_sequence_lengths=list { }	num_features=list { }
EnsureShape	input:T	output:T
Enter	data:T	output:T	is_constant=b: false	parallel_iterations=i: 10
Equal	x:T y:T	z:10	incompatible_shape_error=b: true
Erf	x:T	y:T
Erfc	x:T	y:T
Erfinv	x:T	y:T
EuclideanNorm	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
ExecuteTPUEmbeddingPartitioner		common_config:7
Exit	data:T	output:T
Exp	x:T	y:T
ExpandDims	input:T dim:Tdim	output:T	Tdim=type: DT_INT32
ExperimentalAssertNextDataset	input_dataset:21 transformations:7	handle:21
ExperimentalAutoShardDataset	input_dataset:21 num_workers:9 index:9	handle:21	auto_shard_policy=i: 0
ExperimentalBytesProducedStatsDataset	input_dataset:21 tag:7	handle:21
ExperimentalCSVDataset	filenames:7 compression_type:7 buffer_size:9 header:10 field_delim:7 use_quote_delim:10 na_value:7 select_cols:9 record_defaults:*output_types	handle:21
ExperimentalChooseFastestDataset	input_datasets:N*21	handle:21
ExperimentalDatasetCardinality	input_dataset:21	cardinality:9
ExperimentalDatasetToTFRecord	input_dataset:21 filename:7 compression_type:7
ExperimentalDenseToSparseBatchDataset	input_dataset:21 batch_size:9 row_shape:9	handle:21
ExperimentalDirectedInterleaveDataset	selector_input_dataset:21 data_input_datasets:N*21	handle:21
ExperimentalGroupByReducerDataset	input_dataset:21 key_func_other_arguments:*Tkey_func_other_arguments init_func_other_arguments:*Tinit_func_other_arguments reduce_func_other_arguments:*Treduce_func_other_arguments finalize_func_other_arguments:*Tfinalize_func_other_arguments	handle:21
ExperimentalGroupByWindowDataset	input_dataset:21 key_func_other_arguments:*Tkey_func_other_arguments reduce_func_other_arguments:*Treduce_func_other_arguments window_size_func_other_arguments:*Twindow_size_func_other_arguments	handle:21
ExperimentalIgnoreErrorsDataset	input_dataset:21	handle:21	log_warning=b: false
ExperimentalIteratorGetDevice	resource:20	device:7
ExperimentalLMDBDataset	filenames:7	handle:21
ExperimentalLatencyStatsDataset	input_dataset:21 tag:7	handle:21
ExperimentalMapAndBatchDataset	input_dataset:21 other_arguments:*Targuments batch_size:9 num_parallel_calls:9 drop_remainder:10	handle:21	preserve_cardinality=b: false
ExperimentalMapDataset	input_dataset:21 other_arguments:*Targuments	handle:21	use_inter_op_parallelism=b: true	preserve_cardinality=b: false	force_synchronous=b: false
ExperimentalMatchingFilesDataset	patterns:7	handle:21
ExperimentalMaxIntraOpParallelismDataset	input_dataset:21 max_intra_op_parallelism:9	handle:21
ExperimentalNonSerializableDataset	input_dataset:21	handle:21
ExperimentalParallelInterleaveDataset	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 sloppy:10 buffer_output_elements:9 prefetch_input_elements:9	handle:21
ExperimentalParseExampleDataset	input_dataset:21 num_parallel_calls:9 dense_defaults:*Tdense	handle:21	sloppy=b: false
ExperimentalPrivateThreadPoolDataset	input_dataset:21 num_threads:9	handle:21
ExperimentalRandomDataset	seed:9 seed2:9	handle:21
ExperimentalRebatchDataset	input_dataset:21 num_replicas:9	handle:21	use_fallback=b: true
ExperimentalScanDataset	input_dataset:21 initial_state:*Tstate other_arguments:*Targuments	handle:21	preserve_cardinality=b: false
ExperimentalSetStatsAggregatorDataset	input_dataset:21 stats_aggregator:20 tag:7 counter_prefix:7	handle:21
ExperimentalSleepDataset	input_dataset:21 sleep_microseconds:9	handle:21
ExperimentalSlidingWindowDataset	input_dataset:21 window_size:9 window_shift:9 window_stride:9	handle:21
ExperimentalSqlDataset	driver_name:7 data_source_name:7 query:7	handle:21
ExperimentalStatsAggregatorHandle		handle:20	container=s: ""	shared_name=s: ""
ExperimentalStatsAggregatorSummary	iterator:20	summary:7
ExperimentalTakeWhileDataset	input_dataset:21 other_arguments:*Targuments	handle:21
ExperimentalThreadPoolDataset	input_dataset:21 thread_pool:20	handle:21
ExperimentalThreadPoolHandle		handle:20	max_intra_op_parallelism=i: 1	container=s: ""	shared_name=s: ""
ExperimentalUnbatchDataset	input_dataset:21	handle:21
ExperimentalUniqueDataset	input_dataset:21	handle:21
Expint	x:T	y:T
Expm1	x:T	y:T
ExtractGlimpse	input:1 size:3 offsets:1	glimpse:1	centered=b: true	normalized=b: true	uniform_noise=b: true	noise=s: "uniform"
ExtractGlimpseV2	input:1 size:3 offsets:1	glimpse:1	centered=b: true	normalized=b: true	uniform_noise=b: true	noise=s: "uniform"
ExtractImagePatches	images:T	patches:T
ExtractJpegShape	contents:7	image_shape:output_type	output_type=type: DT_INT32
ExtractVolumePatches	input:T	patches:T
FFT	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
FFT2D	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
FFT3D	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
FFTND	input:Tcomplex fft_length:3 axes:3	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
FIFOQueue		&handle:7	shapes=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
FIFOQueueV2		handle:20	shapes=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
Fact		fact:7
FakeParam		output:dtype
FakeQuantWithMinMaxArgs	inputs:1	outputs:1	min=f: -6.0	max=f: 6.0	num_bits=i: 8	narrow_range=b: false
FakeQuantWithMinMaxArgsGradient	gradients:1 inputs:1	backprops:1	min=f: -6.0	max=f: 6.0	num_bits=i: 8	narrow_range=b: false
FakeQuantWithMinMaxVars	inputs:1 min:1 max:1	outputs:1	num_bits=i: 8	narrow_range=b: false
FakeQuantWithMinMaxVarsGradient	gradients:1 inputs:1 min:1 max:1	backprops_wrt_input:1 backprop_wrt_min:1 backprop_wrt_max:1	num_bits=i: 8	narrow_range=b: false
FakeQuantWithMinMaxVarsPerChannel	inputs:1 min:1 max:1	outputs:1	num_bits=i: 8	narrow_range=b: false
FakeQuantWithMinMaxVarsPerChannelGradient	gradients:1 inputs:1 min:1 max:1	backprops_wrt_input:1 backprop_wrt_min:1 backprop_wrt_max:1	num_bits=i: 8	narrow_range=b: false
FakeQueue	resource:20	&handle:7
FileSystemSetConfiguration	scheme:7 key:7 value:7
Fill	dims:index_type value:T	output:T	index_type=type: DT_INT32
FilterByLastComponentDataset	input_dataset:21	output:21
FilterDataset	input_dataset:21 other_arguments:*Targuments	handle:21	metadata=s: ""
FinalizeDataset	input_dataset:21	handle:21	has_captured_ref=b: false
FinalizeTPUEmbedding	common_config:7 memory_config:7
FinalizeTPUEmbeddingV2	common_config:7 memory_config:7	embedding_partitions:7 hbm_buffers_config:7
Fingerprint	data:T method:7	fingerprint:4
FiveFloatOutputs		a:1 b:1 c:1 d:1 e:1
FixedLengthRecordDataset	filenames:7 header_bytes:9 record_bytes:9 footer_bytes:9 buffer_size:9	handle:21	metadata=s: ""
FixedLengthRecordDatasetV2	filenames:7 header_bytes:9 record_bytes:9 footer_bytes:9 buffer_size:9 compression_type:7	handle:21	metadata=s: ""
FixedLengthRecordReader		&reader_handle:7	header_bytes=i: 0	footer_bytes=i: 0	hop_bytes=i: 0	container=s: ""	shared_name=s: ""
FixedLengthRecordReaderV2		reader_handle:20	header_bytes=i: 0	footer_bytes=i: 0	hop_bytes=i: 0	container=s: ""	shared_name=s: ""	encoding=s: ""
FixedUnigramCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	vocab_file=s: ""	distortion=f: 1.0	num_reserved_ids=i: 0	num_shards=i: 1	shard=i: 0	unigrams=list { }	seed=i: 0	seed2=i: 0
FlatMapDataset	input_dataset:21 other_arguments:*Targuments	handle:21	metadata=s: ""
FloatInput	a:1
FloatOutput		a:1
FloatOutputStringOutput		a:1 b:7
Floor	x:T	y:T
FloorDiv	x:T y:T	z:T
FloorMod	x:T y:T	z:T
FlushSummaryWriter	writer:20
Foo1	a:1 b:3 c:3	d:1 e:3
Foo2	a:1 b:7 c:7	d:1 e:3
Foo3	a:1 b:7 c:1	d:1 e:3
For	start:3 limit:3 delta:3 input:*T	output:*T
FractionalAvgPool	value:T	output:T row_pooling_sequence:9 col_pooling_sequence:9	pseudo_random=b: false	overlapping=b: false	deterministic=b: false	seed=i: 0	seed2=i: 0
FractionalAvgPoolGrad	orig_input_tensor_shape:9 out_backprop:T row_pooling_sequence:9 col_pooling_sequence:9	output:T	overlapping=b: false
FractionalMaxPool	value:T	output:T row_pooling_sequence:9 col_pooling_sequence:9	pseudo_random=b: false	overlapping=b: false	deterministic=b: false	seed=i: 0	seed2=i: 0
FractionalMaxPoolGrad	orig_input:T orig_output:T out_backprop:T row_pooling_sequence:9 col_pooling_sequence:9	output:T	overlapping=b: false
FresnelCos	x:T	y:T
FresnelSin	x:T	y:T
FuncAttr
FuncListAttr
FusedBatchNorm	x:T scale:T offset:T mean:T variance:T	y:T batch_mean:T batch_variance:T reserve_space_1:T reserve_space_2:T	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	data_format=s: "NHWC"	is_training=b: true
FusedBatchNormGrad	y_backprop:T x:T scale:T reserve_space_1:T reserve_space_2:T	x_backprop:T scale_backprop:T offset_backprop:T reserve_space_3:T reserve_space_4:T	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
FusedBatchNormGradV2	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_3:U reserve_space_4:U	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
FusedBatchNormGradV3	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U reserve_space_3:U	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_4:U reserve_space_5:U	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
FusedBatchNormV2	x:T scale:U offset:U mean:U variance:U	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	data_format=s: "NHWC"	is_training=b: true
FusedBatchNormV3	x:T scale:U offset:U mean:U variance:U	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	data_format=s: "NHWC"	is_training=b: true
FusedPadConv2D	input:T paddings:3 filter:T	output:T
FusedResizeAndPadConv2D	input:T size:3 paddings:3 filter:T	output:T	resize_align_corners=b: false
GRUBlockCell	x:T h_prev:T w_ru:T w_c:T b_ru:T b_c:T	r:T u:T c:T h:T
GRUBlockCellGrad	x:T h_prev:T w_ru:T w_c:T b_ru:T b_c:T r:T u:T c:T d_h:T	d_x:T d_h_prev:T d_c_bar:T d_r_bar_u_bar:T
Gather	params:Tparams indices:Tindices	output:Tparams	validate_indices=b: true
GatherNd	params:Tparams indices:Tindices	output:Tparams	bad_indices_policy=s: ""
GatherV2	params:Tparams indices:Tindices axis:Taxis	output:Tparams	batch_dims=i: 0
GenerateBoundingBoxProposals	scores:1 bbox_deltas:1 image_info:1 anchors:1 nms_threshold:1 pre_nms_topn:3 min_size:1	rois:1 roi_probabilities:1	post_nms_topn=i: 300
GenerateVocabRemapping	new_vocab_file:7 old_vocab_file:7	remapping:9 num_present:3	old_vocab_size=i: -1
GeneratorDataset	init_func_other_args:*Tinit_func_args next_func_other_args:*Tnext_func_args finalize_func_other_args:*Tfinalize_func_args	handle:21	metadata=s: ""
GetDeadline		deadline_from_epoch_micros:9
GetElementAtIndex	dataset:21 index:9	components:*output_types
GetMinibatchSplitsWithPhysicalReplica	program_key:7 row_ids:3 col_ids:3 gains:1	sorted_row_ids:3 sorted_col_ids:3 sorted_gains:1 splits:9 id_counts:3 max_ids:3 max_uniques:3
GetMinibatchesInCsrWithPhysicalReplica	program_key:7 row_ids:3 col_ids:3 gains:1 splits:9 id_counts:3	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 row_pointers_unpadded_size:3 ids_unpadded_size:3 num_minibatches_per_physical_sparse_core:3
GetOptions	input_dataset:21	serialized_options:7
GetSessionHandle	value:T	handle:7
GetSessionHandleV2	value:T	handle:20
GetSessionTensor	handle:7	value:dtype
GetStatsFromListOfSparseCoreCooTensors	row_ids_list:N*3 col_ids_list:N*3 gains_list:N*1	max_ids_per_sparse_core:3 max_unique_ids_per_sparse_core:3
GetTpuTaskId		tpu_task_id:3
GlobalIterId		iter_id:9
GlobalShuffleDataset	input_dataset:21 seed:9 seed2:9 seed_generator:20	handle:21	reshuffle_each_iteration=b: true	metadata=s: ""
GraphDefVersion		version:3
Greater	x:T y:T	z:10
GreaterEqual	x:T y:T	z:10
GroupByReducerDataset	input_dataset:21 key_func_other_arguments:*Tkey_func_other_arguments init_func_other_arguments:*Tinit_func_other_arguments reduce_func_other_arguments:*Treduce_func_other_arguments finalize_func_other_arguments:*Tfinalize_func_other_arguments	handle:21
GroupByWindowDataset	input_dataset:21 key_func_other_arguments:*Tkey_func_other_arguments reduce_func_other_arguments:*Treduce_func_other_arguments window_size_func_other_arguments:*Twindow_size_func_other_arguments	handle:21	metadata=s: ""
GuaranteeConst	input:T	output:T
HSVToRGB	images:T	output:T	T=type: DT_FLOAT
HashTable		&table_handle:7	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false
HashTableV2		table_handle:20	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false
HistogramFixedWidth	values:T value_range:T nbins:3	out:dtype	dtype=type: DT_INT32
HistogramSummary	tag:7 values:T	summary:7	T=type: DT_FLOAT
HostConst		output:dtype
IFFT	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
IFFT2D	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
IFFT3D	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
IFFTND	input:Tcomplex fft_length:3 axes:3	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
IRFFT	input:Tcomplex fft_length:3	output:Treal	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
IRFFT2D	input:Tcomplex fft_length:3	output:Treal	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
IRFFT3D	input:Tcomplex fft_length:3	output:Treal	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
IRFFTND	input:Tcomplex fft_length:3 axes:3	output:Treal	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
Identity	input:T	output:T
IdentityN	input:*T	output:*T
IdentityReader		&reader_handle:7	container=s: ""	shared_name=s: ""
IdentityReaderV2		reader_handle:20	container=s: ""	shared_name=s: ""
If	cond:Tcond input:*Tin	output:*Tout	output_shapes=list { }
Igamma	a:T x:T	z:T
IgammaGradA	a:T x:T	z:T
Igammac	a:T x:T	z:T
IgnoreErrorsDataset	input_dataset:21	handle:21	log_warning=b: false
Imag	input:T	output:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
ImageProjectiveTransformV2	images:dtype transforms:1 output_shape:3	transformed_images:dtype	fill_mode=s: "CONSTANT"
ImageProjectiveTransformV3	images:dtype transforms:1 output_shape:3 fill_value:1	transformed_images:dtype	fill_mode=s: "CONSTANT"
ImageSummary	tag:7 tensor:T	summary:7	max_images=i: 3	T=type: DT_FLOAT	bad_color=tensor { dtype: DT_UINT8 tensor_shape { dim { size: 4 } } int_val: 255 int_val: 0 int_val: 0 int_val: 255 }
ImmutableConst		tensor:dtype
ImportEvent	writer:20 event:7
InPolymorphicTwice	a:N*T b:M*T		T=type: DT_INT32
InTopK	predictions:1 targets:T	precision:10	T=type: DT_INT32
InTopKV2	predictions:1 targets:T k:T	precision:10	T=type: DT_INT32
IndexFlatMapDataset	input_dataset:21 map_func_other_args:*Tmap_func_args index_map_func_other_args:*Tindex_map_func_args output_cardinality:9	handle:21	metadata=s: ""
InfeedDequeue		output:dtype
InfeedDequeueTuple		outputs:*dtypes
InfeedEnqueue	input:dtype		shape=shape { }	layout=list { }	device_ordinal=i: -1
InfeedEnqueuePrelinearizedBuffer	input:21		device_ordinal=i: -1
InfeedEnqueueTuple	inputs:*dtypes		layouts=list { }	device_ordinal=i: -1
InitializeTable	&table_handle:7 keys:Tkey values:Tval
InitializeTableFromDataset	table_handle:20 dataset:21
InitializeTableFromTextFile	&table_handle:7 filename:7		vocab_size=i: -1	delimiter=s: "\t"	offset=i: 0
InitializeTableFromTextFileV2	table_handle:20 filename:7		vocab_size=i: -1	delimiter=s: "\t"	offset=i: 0
InitializeTableV2	table_handle:20 keys:Tkey values:Tval
InplaceAdd	x:T i:3 v:T	y:T
InplaceSub	x:T i:3 v:T	y:T
InplaceUpdate	x:T i:3 v:T	y:T
Int64Output		out:9
IntAttr		out:9	foo=i: 1
IntInput	a:3
IntInputFloatInput	a:3 b:1
IntInputIntOutput	a:3	b:3
IntOutput		a:3
IntOutputFloatOutput		a:3 b:1
InterleaveDataset	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9	handle:21	metadata=s: ""
Inv	x:T	y:T
InvGrad	y:T dy:T	z:T
Invert	x:T	y:T
InvertPermutation	x:T	y:T	T=type: DT_INT32
IsBoostedTreesEnsembleInitialized	tree_ensemble_handle:20	is_initialized:10
IsBoostedTreesQuantileStreamResourceInitialized	quantile_stream_resource_handle:20	is_initialized:10
IsFinite	x:T	y:10
IsInf	x:T	y:10
IsNan	x:T	y:10
IsResourceHandleRefCounting	handle:20	result:10
IsTPUEmbeddingInitialized		is_tpu_embedding_initialized:10	config=s: ""
IsTensorFloat32Enabled		enabled:10
IsVariableInitialized	&ref:dtype	is_initialized:10
IsotonicRegression	input:T	output:output_dtype segments:3	output_dtype=type: DT_FLOAT
Iterator		handle:20
IteratorFromStringHandle	string_handle:7	resource_handle:20	output_types=list { }	output_shapes=list { }
IteratorFromStringHandleV2	string_handle:7	resource_handle:20	output_types=list { }	output_shapes=list { }
IteratorGetDevice	resource:20	device:7
IteratorGetModelProto	iterator:20	model_proto:7
IteratorGetNext	iterator:20	components:*output_types
IteratorGetNextAsOptional	iterator:20	optional:21
IteratorGetNextSync	iterator:20	components:*output_types
IteratorToStringHandle	resource_handle:20	string_handle:7
IteratorV2		handle:20
KMC2ChainInitialization	distances:1 seed:9	index:9
KernelLabel		result:7
KernelLabelRequired	input:3	result:7
KmeansPlusPlusInitialization	points:1 num_to_sample:9 seed:9 num_retries_per_sample:9	samples:1
KthOrderStatistic	input:1	output:1
L2Loss	t:T	output:T
LMDBDataset	filenames:7	handle:21
LMDBReader		&reader_handle:7	container=s: ""	shared_name=s: ""
LRN	input:T	output:T	depth_radius=i: 5	bias=f: 1.0	alpha=f: 1.0	beta=f: 0.5	T=type: DT_FLOAT
LRNGrad	input_grads:T input_image:T output_image:T	output:T	depth_radius=i: 5	bias=f: 1.0	alpha=f: 1.0	beta=f: 0.5	T=type: DT_FLOAT
LSTMBlockCell	x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T	i:T cs:T f:T o:T ci:T co:T h:T	forget_bias=f: 1.0	cell_clip=f: 3.0	use_peephole=b: false
LSTMBlockCellGrad	x:T cs_prev:T h_prev:T w:T wci:T wcf:T wco:T b:T i:T cs:T f:T o:T ci:T co:T cs_grad:T h_grad:T	cs_prev_grad:T dicfo:T wci_grad:T wcf_grad:T wco_grad:T
LatencyStatsDataset	input_dataset:21 tag:7	handle:21
LeakyRelu	features:T	activations:T	alpha=f: 0.2	T=type: DT_FLOAT
LeakyReluGrad	gradients:T features:T	backprops:T	alpha=f: 0.2	T=type: DT_FLOAT
LearnedUnigramCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	seed=i: 0	seed2=i: 0
LeftShift	x:T y:T	z:T
LegacyParallelInterleaveDatasetV2	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 buffer_output_elements:9 prefetch_input_elements:9	handle:21	deterministic=s: "default"	metadata=s: ""
Less	x:T y:T	z:10
LessEqual	x:T y:T	z:10
Lgamma	x:T	y:T
LinSpace	start:T stop:T num:Tidx	output:T	Tidx=type: DT_INT32
ListDataset	tensors:*Tinput_types	handle:21	metadata=s: ""
ListDiff	x:T y:T	out:T idx:out_idx	out_idx=type: DT_INT32
ListInput	a:N*T
ListOutput		a:*T
ListSnapshotChunksDataset	snapshot_path:7	handle:21
LoadAllTPUEmbeddingParameters	parameters:NumTables*1 auxiliary1:NumTables*1 auxiliary2:NumTables*1 auxiliary3:NumTables*1 auxiliary4:NumTables*1 auxiliary5:NumTables*1 auxiliary6:NumTables*1 auxiliary7:NumTables*1
LoadAndRemapMatrix	ckpt_path:7 old_tensor_name:7 row_remapping:9 col_remapping:9 initializing_values:1	output_matrix:1	max_rows_in_memory=i: -1
LoadDataset	path:7 reader_func_other_args:*Treader_func_args	handle:21	compression=s: ""
LoadTPUEmbeddingADAMParameters	parameters:1 momenta:1 velocities:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingAdadeltaParameters	parameters:1 accumulators:1 updates:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingAdagradMomentumParameters	parameters:1 accumulators:1 momenta:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingAdagradParameters	parameters:1 accumulators:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingCenteredRMSPropParameters	parameters:1 ms:1 mom:1 mg:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingFTRLParameters	parameters:1 accumulators:1 linears:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingFrequencyEstimatorParameters	parameters:1 last_hit_step:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingMDLAdagradLightParameters	parameters:1 accumulators:1 weights:1 benefits:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingMomentumParameters	parameters:1 momenta:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingProximalAdagradParameters	parameters:1 accumulators:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingProximalYogiParameters	parameters:1 v:1 m:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingRMSPropParameters	parameters:1 ms:1 mom:1		table_id=i: -1	table_name=s: ""	config=s: ""
LoadTPUEmbeddingStochasticGradientDescentParameters	parameters:1		table_id=i: -1	table_name=s: ""	config=s: ""
Log	x:T	y:T
Log1p	x:T	y:T
LogMatrixDeterminant	input:T	sign:T log_abs_determinant:T
LogSoftmax	logits:T	logsoftmax:T
LogUniformCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	seed=i: 0	seed2=i: 0
LogicalAnd	x:10 y:10	z:10
LogicalNot	x:10	y:10
LogicalOr	x:10 y:10	z:10
LookupTableExport	&table_handle:7	keys:Tkeys values:Tvalues
LookupTableExportV2	table_handle:20	keys:Tkeys values:Tvalues
LookupTableFind	&table_handle:7 keys:Tin default_value:Tout	values:Tout
LookupTableFindV2	table_handle:20 keys:Tin default_value:Tout	values:Tout
LookupTableImport	&table_handle:7 keys:Tin values:Tout
LookupTableImportV2	table_handle:20 keys:Tin values:Tout
LookupTableInsert	&table_handle:7 keys:Tin values:Tout
LookupTableInsertV2	table_handle:20 keys:Tin values:Tout
LookupTableRemoveV2	table_handle:20 keys:Tin
LookupTableSize	&table_handle:7	size:9
LookupTableSizeV2	table_handle:20	size:9
LoopCond	input:10	output:10
LowerBound	sorted_inputs:T values:T	output:out_type	out_type=type: DT_INT32
Lu	input:T	lu:T p:output_idx_type	output_idx_type=type: DT_INT32
MakeIterator	dataset:21 iterator:20
MakeUnique	input:1	output:1
MakeWeakResourceHandle	handle:20	dup:20
MapAndBatchDataset	input_dataset:21 other_arguments:*Targuments batch_size:9 num_parallel_calls:9 drop_remainder:10	handle:21	preserve_cardinality=b: false	metadata=s: ""
MapClear			capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapDataset	input_dataset:21 other_arguments:*Targuments	handle:21	use_inter_op_parallelism=b: true	preserve_cardinality=b: false	force_synchronous=b: false	metadata=s: ""
MapDefun	arguments:*Targuments captured_inputs:*Tcaptured	output:*output_types	Tcaptured=list { }	max_intra_op_parallelism=i: 1
MapIncompleteSize		size:3	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapPeek	key:9 indices:3	values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapSize		size:3	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapStage	key:9 indices:3 values:*fake_dtypes		capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapUnstage	key:9 indices:3	values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MapUnstageNoKey	indices:3	key:9 values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
MatMul	a:T b:T	product:T	transpose_a=b: false	transpose_b=b: false	grad_a=b: false	grad_b=b: false
MatchingFiles	pattern:7	filenames:7
MatchingFilesDataset	patterns:7	handle:21
MatrixBandPart	input:T num_lower:Tindex num_upper:Tindex	band:T	Tindex=type: DT_INT64
MatrixDeterminant	input:T	output:T
MatrixDiag	diagonal:T	output:T
MatrixDiagPart	input:T	diagonal:T
MatrixDiagPartV2	input:T k:3 padding_value:T	diagonal:T
MatrixDiagPartV3	input:T k:3 padding_value:T	diagonal:T	align=s: "RIGHT_LEFT"
MatrixDiagV2	diagonal:T k:3 num_rows:3 num_cols:3 padding_value:T	output:T
MatrixDiagV3	diagonal:T k:3 num_rows:3 num_cols:3 padding_value:T	output:T	align=s: "RIGHT_LEFT"
MatrixExponential	input:T	output:T
MatrixInverse	input:T	output:T	adjoint=b: false
MatrixLogarithm	input:T	output:T
MatrixSetDiag	input:T diagonal:T	output:T
MatrixSetDiagV2	input:T diagonal:T k:3	output:T
MatrixSetDiagV3	input:T diagonal:T k:3	output:T	align=s: "RIGHT_LEFT"
MatrixSolve	matrix:T rhs:T	output:T	adjoint=b: false
MatrixSolveLs	matrix:T rhs:T l2_regularizer:2	output:T	fast=b: true
MatrixSquareRoot	input:T	output:T
MatrixTriangularSolve	matrix:T rhs:T	output:T	lower=b: true	adjoint=b: false
Max	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
MaxIntraOpParallelismDataset	input_dataset:21 max_intra_op_parallelism:9	handle:21
MaxPool	input:T	output:T	T=type: DT_FLOAT	explicit_paddings=list { }	data_format=s: "NHWC"
MaxPool3D	input:T	output:T	data_format=s: "NDHWC"
MaxPool3DGrad	orig_input:TInput orig_output:TInput grad:T	output:T	data_format=s: "NDHWC"	T=type: DT_FLOAT	TInput=type: DT_FLOAT
MaxPool3DGradGrad	orig_input:T orig_output:T grad:T	output:T	data_format=s: "NDHWC"
MaxPoolGrad	orig_input:T orig_output:T grad:T	output:T	explicit_paddings=list { }	data_format=s: "NHWC"	T=type: DT_FLOAT
MaxPoolGradGrad	orig_input:T orig_output:T grad:T	output:T	data_format=s: "NHWC"
MaxPoolGradGradV2	orig_input:T orig_output:T grad:T ksize:3 strides:3	output:T	data_format=s: "NHWC"
MaxPoolGradGradWithArgmax	input:T grad:T argmax:Targmax	output:T	include_batch_in_index=b: false
MaxPoolGradV2	orig_input:T orig_output:T grad:T ksize:3 strides:3	output:T	data_format=s: "NHWC"	T=type: DT_FLOAT
MaxPoolGradWithArgmax	input:T grad:T argmax:Targmax	output:T	include_batch_in_index=b: false
MaxPoolV2	input:T ksize:3 strides:3	output:T	T=type: DT_FLOAT	data_format=s: "NHWC"
MaxPoolWithArgmax	input:T	output:T argmax:Targmax	Targmax=type: DT_INT64	include_batch_in_index=b: false
Maximum	x:T y:T	z:T
Mean	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
Merge	inputs:N*T	output:T value_index:3
MergeDedupData	integer_tensor:integer_type float_tensor:float_type	output:21	config=s: ""
MergeSummary	inputs:N*7	summary:7
MergeV2Checkpoints	checkpoint_prefixes:7 destination_prefix:7		delete_old_dirs=b: true	allow_missing_files=b: false
Mfcc	spectrogram:1 sample_rate:3	output:1	upper_frequency_limit=f: 4000.0	lower_frequency_limit=f: 20.0	filterbank_channel_count=i: 40	dct_coefficient_count=i: 13
Min	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
Minimum	x:T y:T	z:T
MirrorPad	input:T paddings:Tpaddings	output:T	Tpaddings=type: DT_INT32
MirrorPadGrad	input:T paddings:Tpaddings	output:T	Tpaddings=type: DT_INT32
MixedStruct		a:n_a*3 b:1
MlirPassthroughOp	inputs:*Tinputs	outputs:*Toutputs
Mod	x:T y:T	z:T
ModelDataset	input_dataset:21	handle:21	algorithm=i: 0	cpu_budget=i: 0	ram_budget=i: 0
Mul	x:T y:T	z:T
MulNoNan	x:T y:T	z:T
MultiDeviceIterator		handle:20
MultiDeviceIteratorFromStringHandle	string_handle:7	multi_device_iterator:20	output_types=list { }	output_shapes=list { }
MultiDeviceIteratorGetNextFromShard	multi_device_iterator:20 shard_num:3 incarnation_id:9	components:*output_types
MultiDeviceIteratorInit	dataset:21 multi_device_iterator:20 max_buffer_size:9	incarnation_id:9
MultiDeviceIteratorToStringHandle	multi_device_iterator:20	string_handle:7
Multinomial	logits:T num_samples:3	output:output_dtype	seed=i: 0	seed2=i: 0	output_dtype=type: DT_INT64
MutableDenseHashTable	empty_key:key_dtype	&table_handle:7	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false	value_shape=shape { }	initial_num_buckets=i: 131072	max_load_factor=f: 0.8
MutableDenseHashTableV2	empty_key:key_dtype deleted_key:key_dtype	table_handle:20	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false	value_shape=shape { }	initial_num_buckets=i: 131072	max_load_factor=f: 0.8
MutableHashTable		&table_handle:7	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false
MutableHashTableOfTensors		&table_handle:7	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false	value_shape=shape { }
MutableHashTableOfTensorsV2		table_handle:20	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false	value_shape=shape { }
MutableHashTableV2		table_handle:20	container=s: ""	shared_name=s: ""	use_node_name_sharing=b: false
MutexLock	mutex:20	mutex_lock:21
MutexV2		resource:20	container=s: ""	shared_name=s: ""
NInPolymorphicTwice	a:N*T b:N*T
NInTwice	a:N*3 b:N*7
NInTwoTypeVariables	a:N*S b:N*T
NIntsIn	a:N*3
NIntsOut		a:N*3
NIntsOutDefault		a:N*3	N=i: 3
NPolymorphicIn	a:N*T
NPolymorphicOut		a:N*T
NPolymorphicOutDefault		a:N*T	T=type: DT_BOOL	N=i: 2
NPolymorphicRestrictIn	a:N*T
NPolymorphicRestrictOut		a:N*T
Namespace>TestStringOutput	input:1	output1:1 output2:7
NcclAllReduce	input:T	data:T
NcclBroadcast	input:T	output:T
NcclReduce	input:num_devices*T	data:T
Ndtri	x:T	y:T
NearestNeighbors	points:1 centers:1 k:9	nearest_center_indices:9 nearest_center_distances:1
Neg	x:T	y:T
NegTrain	&w_in:1 &w_out:1 examples:3 labels:3 lr:1
NextAfter	x1:T x2:T	output:T	T=type: DT_FLOAT
NextIteration	data:T	output:T
NoOp
NonDeterministicInts	shape:shape_dtype	output:dtype	dtype=type: DT_INT64	shape_dtype=type: DT_INT64
NonMaxSuppression	boxes:1 scores:1 max_output_size:3	selected_indices:3	iou_threshold=f: 0.5
NonMaxSuppressionV2	boxes:T scores:T max_output_size:3 iou_threshold:T_threshold	selected_indices:3	T=type: DT_FLOAT	T_threshold=type: DT_FLOAT
NonMaxSuppressionV3	boxes:T scores:T max_output_size:3 iou_threshold:T_threshold score_threshold:T_threshold	selected_indices:3	T=type: DT_FLOAT	T_threshold=type: DT_FLOAT
NonMaxSuppressionV4	boxes:T scores:T max_output_size:3 iou_threshold:T_threshold score_threshold:T_threshold	selected_indices:3 valid_outputs:3	T=type: DT_FLOAT	T_threshold=type: DT_FLOAT	pad_to_max_output_size=b: false
NonMaxSuppressionV5	boxes:T scores:T max_output_size:3 iou_threshold:T score_threshold:T soft_nms_sigma:T	selected_indices:3 selected_scores:T valid_outputs:3	T=type: DT_FLOAT	pad_to_max_output_size=b: false
NonMaxSuppressionWithOverlaps	overlaps:1 scores:1 max_output_size:3 overlap_threshold:1 score_threshold:1	selected_indices:3
NonSerializableDataset	input_dataset:21	handle:21
None
NotEqual	x:T y:T	z:10	incompatible_shape_error=b: true
NthElement	input:T n:3	values:T	reverse=b: false
Old
OneHot	indices:TI depth:3 on_value:T off_value:T	output:T	axis=i: -1	TI=type: DT_INT64
OneShotIterator		handle:20	container=s: ""	shared_name=s: ""
OnesLike	x:T	y:T
OpWithDefaultAttr		a:3	default_float=f: 123.0
OpWithFutureDefaultAttr
OptimizeDataset	input_dataset:21 optimizations:7	handle:21	optimization_configs=list { }
OptimizeDatasetV2	input_dataset:21 optimizations_enabled:7 optimizations_disabled:7 optimizations_default:7	handle:21	optimization_configs=list { }
OptionalFromValue	components:*Toutput_types	optional:21
OptionalGetValue	optional:21	components:*output_types
OptionalHasValue	optional:21	has_value:10
OptionalNone		optional:21
OptionsDataset	input_dataset:21	handle:21	metadata=s: ""
OrderedMapClear			capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapIncompleteSize		size:3	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapPeek	key:9 indices:3	values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapSize		size:3	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapStage	key:9 indices:3 values:*fake_dtypes		capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapUnstage	key:9 indices:3	values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OrderedMapUnstageNoKey	indices:3	key:9 values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
OutT		a:T
OutTypeList		out:*T
OutTypeListRestrict		out:*t
OutfeedDequeue		output:dtype	device_ordinal=i: -1
OutfeedDequeueTuple		outputs:*dtypes	device_ordinal=i: -1
OutfeedDequeueTupleV2	device_ordinal:3	outputs:*dtypes
OutfeedDequeueV2	device_ordinal:3	output:dtype
OutfeedEnqueue	input:dtype
OutfeedEnqueueTuple	inputs:*dtypes
Pack	values:N*T	output:T	axis=i: 0
Pad	input:T paddings:Tpaddings	output:T	Tpaddings=type: DT_INT32
PadV2	input:T paddings:Tpaddings constant_values:T	output:T	Tpaddings=type: DT_INT32
PaddedBatchDataset	input_dataset:21 batch_size:9 padded_shapes:N*9 padding_values:*Toutput_types	handle:21	metadata=s: ""
PaddedBatchDatasetV2	input_dataset:21 batch_size:9 padded_shapes:N*9 padding_values:*Toutput_types drop_remainder:10	handle:21	parallel_copy=b: false	metadata=s: ""
PaddingFIFOQueue		&handle:7	shapes=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
PaddingFIFOQueueV2		handle:20	shapes=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
ParallelBatchDataset	input_dataset:21 batch_size:9 num_parallel_calls:9 drop_remainder:10	handle:21	parallel_copy=b: false	deterministic=s: "default"	metadata=s: ""
ParallelConcat	values:N*T	output:T
ParallelDynamicStitch	indices:N*3 data:N*T	merged:T
ParallelFilterDataset	input_dataset:21 other_arguments:*Targuments num_parallel_calls:9	handle:21	deterministic=s: "default"	metadata=s: ""
ParallelInterleaveDataset	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 sloppy:10 buffer_output_elements:9 prefetch_input_elements:9	handle:21	metadata=s: ""
ParallelInterleaveDatasetV2	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 num_parallel_calls:9	handle:21	sloppy=b: false	metadata=s: ""
ParallelInterleaveDatasetV3	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 num_parallel_calls:9	handle:21	deterministic=s: "default"	metadata=s: ""
ParallelInterleaveDatasetV4	input_dataset:21 other_arguments:*Targuments cycle_length:9 block_length:9 buffer_output_elements:9 prefetch_input_elements:9 num_parallel_calls:9	handle:21	deterministic=s: "default"	metadata=s: ""
ParallelMapDataset	input_dataset:21 other_arguments:*Targuments num_parallel_calls:3	handle:21	use_inter_op_parallelism=b: true	sloppy=b: false	preserve_cardinality=b: false	metadata=s: ""
ParallelMapDatasetV2	input_dataset:21 other_arguments:*Targuments num_parallel_calls:9	handle:21	use_inter_op_parallelism=b: true	deterministic=s: "default"	preserve_cardinality=b: false	use_unbounded_threadpool=b: false	metadata=s: ""
ParameterizedTruncatedNormal	shape:T means:dtype stdevs:dtype minvals:dtype maxvals:dtype	output:dtype	seed=i: 0	seed2=i: 0
ParseExample	serialized:7 names:7 sparse_keys:Nsparse*7 dense_keys:Ndense*7 dense_defaults:*Tdense	sparse_indices:Nsparse*9 sparse_values:*sparse_types sparse_shapes:Nsparse*9 dense_values:*Tdense
ParseExampleDataset	input_dataset:21 num_parallel_calls:9 dense_defaults:*Tdense	handle:21	sloppy=b: false	ragged_keys=list { }	ragged_value_types=list { }	ragged_split_types=list { }
ParseExampleDatasetV2	input_dataset:21 num_parallel_calls:9 dense_defaults:*Tdense	handle:21	deterministic=s: "default"	ragged_keys=list { }	ragged_value_types=list { }	ragged_split_types=list { }
ParseExampleV2	serialized:7 names:7 sparse_keys:7 dense_keys:7 ragged_keys:7 dense_defaults:*Tdense	sparse_indices:num_sparse*9 sparse_values:*sparse_types sparse_shapes:num_sparse*9 dense_values:*Tdense ragged_values:*ragged_value_types ragged_row_splits:*ragged_split_types
ParseSequenceExample	serialized:7 debug_name:7 context_dense_defaults:*Tcontext_dense	context_sparse_indices:Ncontext_sparse*9 context_sparse_values:*context_sparse_types context_sparse_shapes:Ncontext_sparse*9 context_dense_values:*Tcontext_dense feature_list_sparse_indices:Nfeature_list_sparse*9 feature_list_sparse_values:*feature_list_sparse_types feature_list_sparse_shapes:Nfeature_list_sparse*9 feature_list_dense_values:*feature_list_dense_types feature_list_dense_lengths:Nfeature_list_dense*9	Ncontext_sparse=i: 0	Ncontext_dense=i: 0	Nfeature_list_sparse=i: 0	Nfeature_list_dense=i: 0	context_sparse_types=list { }	Tcontext_dense=list { }	feature_list_dense_types=list { }	context_dense_shapes=list { }	feature_list_sparse_types=list { }	feature_list_dense_shapes=list { }
ParseSequenceExampleV2	serialized:7 debug_name:7 context_sparse_keys:7 context_dense_keys:7 context_ragged_keys:7 feature_list_sparse_keys:7 feature_list_dense_keys:7 feature_list_ragged_keys:7 feature_list_dense_missing_assumed_empty:10 context_dense_defaults:*Tcontext_dense	context_sparse_indices:Ncontext_sparse*9 context_sparse_values:*context_sparse_types context_sparse_shapes:Ncontext_sparse*9 context_dense_values:*Tcontext_dense context_ragged_values:*context_ragged_value_types context_ragged_row_splits:*context_ragged_split_types feature_list_sparse_indices:Nfeature_list_sparse*9 feature_list_sparse_values:*feature_list_sparse_types feature_list_sparse_shapes:Nfeature_list_sparse*9 feature_list_dense_values:*feature_list_dense_types feature_list_dense_lengths:Nfeature_list_dense*9 feature_list_ragged_values:*feature_list_ragged_value_types feature_list_ragged_outer_splits:*feature_list_ragged_split_types feature_list_ragged_inner_splits:*feature_list_ragged_split_types	Ncontext_sparse=i: 0	Tcontext_dense=list { }	context_sparse_types=list { }	context_ragged_value_types=list { }	context_ragged_split_types=list { }	context_dense_shapes=list { }	Nfeature_list_sparse=i: 0	Nfeature_list_dense=i: 0	feature_list_dense_types=list { }	feature_list_sparse_types=list { }	feature_list_ragged_value_types=list { }	feature_list_ragged_split_types=list { }	feature_list_dense_shapes=list { }
ParseSingleExample	serialized:7 dense_defaults:*Tdense	sparse_indices:num_sparse*9 sparse_values:*sparse_types sparse_shapes:num_sparse*9 dense_values:*Tdense
ParseSingleSequenceExample	serialized:7 feature_list_dense_missing_assumed_empty:7 context_sparse_keys:Ncontext_sparse*7 context_dense_keys:Ncontext_dense*7 feature_list_sparse_keys:Nfeature_list_sparse*7 feature_list_dense_keys:Nfeature_list_dense*7 context_dense_defaults:*Tcontext_dense debug_name:7	context_sparse_indices:Ncontext_sparse*9 context_sparse_values:*context_sparse_types context_sparse_shapes:Ncontext_sparse*9 context_dense_values:*Tcontext_dense feature_list_sparse_indices:Nfeature_list_sparse*9 feature_list_sparse_values:*feature_list_sparse_types feature_list_sparse_shapes:Nfeature_list_sparse*9 feature_list_dense_values:*feature_list_dense_types	Ncontext_sparse=i: 0	Ncontext_dense=i: 0	Nfeature_list_sparse=i: 0	Nfeature_list_dense=i: 0	context_sparse_types=list { }	Tcontext_dense=list { }	feature_list_dense_types=list { }	context_dense_shapes=list { }	feature_list_sparse_types=list { }	feature_list_dense_shapes=list { }
ParseTensor	serialized:7	output:out_type
PartitionedCall	args:*Tin	output:*Tout	config=s: ""	config_proto=s: ""	executor_type=s: ""
Placeholder		output:dtype	shape=shape { unknown_rank: true }
PlaceholderV2		output:dtype
PlaceholderWithDefault	input:dtype	output:dtype
Polygamma	a:T x:T	z:T
Polymorphic	a:T	out:T
PolymorphicDefaultOut		out:T	T=type: DT_STRING
PolymorphicOut		out:T
PopulationCount	x:T	y:4
Pow	x:T y:T	z:T
PrefetchDataset	input_dataset:21 buffer_size:9	handle:21	slack_period=i: 0	legacy_autotune=b: true	buffer_size_min=i: 0	metadata=s: ""
Prelinearize	input:dtype	output:21	shape=shape { }	layout=list { }
PrelinearizeTuple	inputs:*dtypes	output:21	layouts=list { }
PreventGradient	input:T	output:T	message=s: ""
Print	input:T data:*U	output:T	message=s: ""	first_n=i: -1	summarize=i: 3
PrintV2	input:7		output_stream=s: "stderr"	end=s: "\n"
PriorityQueue		&handle:7	component_types=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
PriorityQueueV2		handle:20	component_types=list { }	capacity=i: -1	container=s: ""	shared_name=s: ""
PrivateThreadPoolDataset	input_dataset:21 num_threads:9	handle:21
Prod	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
PyFunc	input:*Tin	output:*Tout
PyFuncStateless	input:*Tin	output:*Tout
Qr	input:T	q:T r:T	full_matrices=b: false
QuantizeAndDequantize	input:T	output:T	signed_input=b: true	num_bits=i: 8	range_given=b: false	input_min=f: 0.0	input_max=f: 0.0
QuantizeAndDequantizeV2	input:T input_min:T input_max:T	output:T	signed_input=b: true	num_bits=i: 8	range_given=b: false	round_mode=s: "HALF_TO_EVEN"	narrow_range=b: false	axis=i: -1
QuantizeAndDequantizeV3	input:T input_min:T input_max:T num_bits:3	output:T	signed_input=b: true	range_given=b: true	narrow_range=b: false	axis=i: -1
QuantizeAndDequantizeV4	input:T input_min:T input_max:T	output:T	signed_input=b: true	num_bits=i: 8	range_given=b: false	round_mode=s: "HALF_TO_EVEN"	narrow_range=b: false	axis=i: -1
QuantizeAndDequantizeV4Grad	gradients:T input:T input_min:T input_max:T	input_backprop:T input_min_backprop:T input_max_backprop:T	axis=i: -1
QuantizeDownAndShrinkRange	input:Tinput input_min:1 input_max:1	output:out_type output_min:1 output_max:1
QuantizeV2	input:1 min_range:1 max_range:1	output:T output_min:1 output_max:1	mode=s: "MIN_COMBINED"	round_mode=s: "HALF_AWAY_FROM_ZERO"	narrow_range=b: false	axis=i: -1	ensure_minimum_range=f: 0.01
QuantizedAdd	x:T1 y:T2 min_x:1 max_x:1 min_y:1 max_y:1	z:Toutput min_z:1 max_z:1	Toutput=type: DT_QINT32
QuantizedAvgPool	input:T min_input:1 max_input:1	output:T min_output:1 max_output:1
QuantizedBatchNormWithGlobalNormalization	t:Tinput t_min:1 t_max:1 m:Tinput m_min:1 m_max:1 v:Tinput v_min:1 v_max:1 beta:Tinput beta_min:1 beta_max:1 gamma:Tinput gamma_min:1 gamma_max:1	result:out_type result_min:1 result_max:1
QuantizedBiasAdd	input:T1 bias:T2 min_input:1 max_input:1 min_bias:1 max_bias:1	output:out_type min_out:1 max_out:1
QuantizedConcat	concat_dim:3 values:N*T input_mins:N*1 input_maxes:N*1	output:T output_min:1 output_max:1
QuantizedConcatV2	values:N*T axis:Tidx input_mins:N*1 input_maxes:N*1	output:T output_min:1 output_max:1	Tidx=type: DT_INT32
QuantizedConv2D	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }
QuantizedConv2DAndRelu	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DAndReluAndRequantize	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DAndRequantize	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DPerChannel	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }
QuantizedConv2DWithBias	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasSignedSumAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1 summand:Tsummand min_summand:1 max_summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasSumAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1 summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedConv2DWithBiasSumAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1 summand:Tsummand min_summand:1 max_summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedDepthwiseConv2D	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }
QuantizedDepthwiseConv2DWithBias	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }
QuantizedDepthwiseConv2DWithBiasAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedDepthwiseConv2DWithBiasAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
QuantizedInstanceNorm	x:T x_min:1 x_max:1	y:T y_min:1 y_max:1	output_range_given=b: false	given_y_min=f: 0.0	given_y_max=f: 0.0	variance_epsilon=f: 1e-05	min_separation=f: 0.001
QuantizedMatMul	a:T1 b:T2 min_a:1 max_a:1 min_b:1 max_b:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QINT32	transpose_a=b: false	transpose_b=b: false	Tactivation=type: DT_QUINT8
QuantizedMatMulWithBias	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QINT32	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"
QuantizedMatMulWithBiasAndDequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"
QuantizedMatMulWithBiasAndRelu	a:T1 b:T2 bias:1 min_a:1 max_a:1 min_b:1 max_b:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QINT32	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"
QuantizedMatMulWithBiasAndReluAndRequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QUINT8	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"
QuantizedMatMulWithBiasAndRequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QUINT8	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"
QuantizedMaxPool	input:T min_input:1 max_input:1	output:T min_output:1 max_output:1
QuantizedMul	x:T1 y:T2 min_x:1 max_x:1 min_y:1 max_y:1	z:Toutput min_z:1 max_z:1	Toutput=type: DT_QINT32
QuantizedRelu	features:Tinput min_features:1 max_features:1	activations:out_type min_activations:1 max_activations:1	out_type=type: DT_QUINT8
QuantizedRelu6	features:Tinput min_features:1 max_features:1	activations:out_type min_activations:1 max_activations:1	out_type=type: DT_QUINT8
QuantizedReluX	features:Tinput max_value:1 min_features:1 max_features:1	activations:out_type min_activations:1 max_activations:1	out_type=type: DT_QUINT8
QuantizedReshape	tensor:T shape:Tshape input_min:1 input_max:1	output:T output_min:1 output_max:1	Tshape=type: DT_INT32
QuantizedResizeBilinear	images:T size:3 min:1 max:1	resized_images:T out_min:1 out_max:1	align_corners=b: false	half_pixel_centers=b: false
QueueClose	&handle:7		cancel_pending_enqueues=b: false
QueueCloseV2	handle:20		cancel_pending_enqueues=b: false
QueueDequeue	&handle:7	components:*component_types	timeout_ms=i: -1
QueueDequeueMany	&handle:7 n:3	components:*component_types	timeout_ms=i: -1
QueueDequeueManyV2	handle:20 n:3	components:*component_types	timeout_ms=i: -1
QueueDequeueUpTo	&handle:7 n:3	components:*component_types	timeout_ms=i: -1
QueueDequeueUpToV2	handle:20 n:3	components:*component_types	timeout_ms=i: -1
QueueDequeueV2	handle:20	components:*component_types	timeout_ms=i: -1
QueueEnqueue	&handle:7 components:*Tcomponents		timeout_ms=i: -1
QueueEnqueueMany	&handle:7 components:*Tcomponents		timeout_ms=i: -1
QueueEnqueueManyV2	handle:20 components:*Tcomponents		timeout_ms=i: -1
QueueEnqueueV2	handle:20 components:*Tcomponents		timeout_ms=i: -1
QueueIsClosed	&handle:7	is_closed:10
QueueIsClosedV2	handle:20	is_closed:10
QueueSize	&handle:7	size:3
QueueSizeV2	handle:20	size:3
RFFT	input:Treal fft_length:3	output:Tcomplex	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
RFFT2D	input:Treal fft_length:3	output:Tcomplex	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
RFFT3D	input:Treal fft_length:3	output:Tcomplex	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
RFFTND	input:Treal fft_length:3 axes:3	output:Tcomplex	Treal=type: DT_FLOAT	Tcomplex=type: DT_COMPLEX64
RGBToHSV	images:T	output:T	T=type: DT_FLOAT
RaggedBincount	splits:9 values:Tidx size:Tidx weights:T	output:T	binary_output=b: false
RaggedCountSparseOutput	splits:9 values:T weights:output_type	output_indices:9 output_values:output_type output_dense_shape:9	minlength=i: -1	maxlength=i: -1
RaggedCross	ragged_values:*ragged_values_types ragged_row_splits:*ragged_splits_types sparse_indices:Nsparse*9 sparse_values:*sparse_values_types sparse_shape:Nsparse*9 dense_inputs:*dense_types	output_values:out_values_type output_row_splits:out_row_splits_type
RaggedFillEmptyRows	value_rowids:9 values:T nrows:9 default_value:T	output_value_rowids:9 output_values:T empty_row_indicator:10 reverse_index_map:9
RaggedFillEmptyRowsGrad	reverse_index_map:9 grad_values:T	d_values:T d_default_value:T
RaggedGather	params_nested_splits:PARAMS_RAGGED_RANK*Tsplits params_dense_values:Tvalues indices:Tindices	output_nested_splits:OUTPUT_RAGGED_RANK*Tsplits output_dense_values:Tvalues	Tsplits=type: DT_INT64
RaggedRange	starts:T limits:T deltas:T	rt_nested_splits:Tsplits rt_dense_values:T	T=type: DT_INT32	Tsplits=type: DT_INT64
RaggedTensorFromVariant	encoded_ragged:21	output_nested_splits:output_ragged_rank*Tsplits output_dense_values:Tvalues	Tsplits=type: DT_INT64
RaggedTensorToSparse	rt_nested_splits:RAGGED_RANK*Tsplits rt_dense_values:T	sparse_indices:9 sparse_values:T sparse_dense_shape:9	Tsplits=type: DT_INT64
RaggedTensorToTensor	shape:Tshape values:T default_value:T row_partition_tensors:num_row_partition_tensors*Tindex	result:T
RaggedTensorToVariant	rt_nested_splits:RAGGED_RANK*Tsplits rt_dense_values:Tvalues	encoded_ragged:21	Tsplits=type: DT_INT64
RaggedTensorToVariantGradient	encoded_ragged_grad:21 row_splits:Tsplits dense_values_shape:3	dense_values_grad:Tvalues	Tsplits=type: DT_INT64
RandomCrop	image:T size:9	output:T	seed=i: 0	seed2=i: 0
RandomDataset	seed:9 seed2:9	handle:21	metadata=s: ""
RandomDatasetV2	seed:9 seed2:9 seed_generator:20	handle:21	rerandomize_each_iteration=b: false	metadata=s: ""
RandomGamma	shape:S alpha:T	output:T	seed=i: 0	seed2=i: 0
RandomGammaGrad	alpha:T sample:T	output:T
RandomIndexShuffle	index:dtype seed:Tseed max_index:dtype	output:dtype	rounds=i: 4
RandomPoisson	shape:S rate:dtype	output:dtype	seed=i: 0	seed2=i: 0
RandomPoissonV2	shape:S rate:R	output:dtype	seed=i: 0	seed2=i: 0	R=type: DT_DOUBLE	dtype=type: DT_INT64
RandomShuffle	value:T	output:T	seed=i: 0	seed2=i: 0
RandomShuffleQueue		&handle:7	shapes=list { }	capacity=i: -1	min_after_dequeue=i: 0	seed=i: 0	seed2=i: 0	container=s: ""	shared_name=s: ""
RandomShuffleQueueV2		handle:20	shapes=list { }	capacity=i: -1	min_after_dequeue=i: 0	seed=i: 0	seed2=i: 0	container=s: ""	shared_name=s: ""
RandomStandardNormal	shape:T	output:dtype	seed=i: 0	seed2=i: 0
RandomUniform	shape:T	output:dtype	seed=i: 0	seed2=i: 0
RandomUniformInt	shape:T minval:Tout maxval:Tout	output:Tout	seed=i: 0	seed2=i: 0
Range	start:Tidx limit:Tidx delta:Tidx	output:Tidx	Tidx=type: DT_INT32
RangeDataset	start:9 stop:9 step:9	handle:21	metadata=s: ""	replicate_on_split=b: false
Rank	input:T	output:3
ReadFile	filename:7	contents:7
ReadVariableOp	resource:20	value:dtype
ReadVariableXlaSplitND	resource:20	outputs:N*T	paddings=list { }
ReaderNumRecordsProduced	&reader_handle:7	records_produced:9
ReaderNumRecordsProducedV2	reader_handle:20	records_produced:9
ReaderNumWorkUnitsCompleted	&reader_handle:7	units_completed:9
ReaderNumWorkUnitsCompletedV2	reader_handle:20	units_completed:9
ReaderRead	&reader_handle:7 &queue_handle:7	key:7 value:7
ReaderReadUpTo	&reader_handle:7 &queue_handle:7 num_records:9	keys:7 values:7
ReaderReadUpToV2	reader_handle:20 queue_handle:20 num_records:9	keys:7 values:7
ReaderReadV2	reader_handle:20 queue_handle:20	key:7 value:7
ReaderReset	&reader_handle:7
ReaderResetV2	reader_handle:20
ReaderRestoreState	&reader_handle:7 state:7
ReaderRestoreStateV2	reader_handle:20 state:7
ReaderSerializeState	&reader_handle:7	state:7
ReaderSerializeStateV2	reader_handle:20	state:7
Real	input:T	output:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
RealDiv	x:T y:T	z:T
RebatchDataset	input_dataset:21 num_replicas:9	handle:21	use_fallback=b: true
RebatchDatasetV2	input_dataset:21 batch_sizes:9 drop_remainder:10	handle:21
Reciprocal	x:T	y:T
ReciprocalGrad	y:T dy:T	z:T
RecordInput		records:7	file_random_seed=i: 301	file_shuffle_shift_ratio=f: 0.0	file_buffer_size=i: 10000	file_parallelism=i: 16	batch_size=i: 32	compression_type=s: ""
Recv		tensor:tensor_type	client_terminated=b: false
RecvTPUEmbeddingActivations		outputs:num_outputs*1
ReduceDataset	input_dataset:21 initial_state:*Tstate other_arguments:*Targuments	components:*output_types	use_inter_op_parallelism=b: true	metadata=s: ""
ReduceJoin	inputs:7 reduction_indices:3	output:7	keep_dims=b: false	separator=s: ""
RefEnter	&data:T	&output:T	is_constant=b: false	parallel_iterations=i: 10
RefExit	&data:T	&output:T
RefIdentity	&input:T	&output:T
RefIn	&a:T
RefInputFloatInput	&a:1 b:1
RefInputFloatInputIntOutput	&a:1 b:1	c:3
RefInputIntInput	&a:3 b:3
RefMerge	&inputs:N*T	&output:T value_index:3
RefNextIteration	&data:T	&output:T
RefOut		&a:T
RefOutput		&a:3
RefOutputFloatOutput		&a:1 b:1
RefSelect	index:3 &inputs:N*T	&output:T
RefSwitch	&data:T pred:10	&output_false:T &output_true:T
RegexFullMatch	input:7 pattern:7	output:10
RegexReplace	input:7 pattern:7 rewrite:7	output:7	replace_global=b: true
RegisterDataset	dataset:21 address:7 protocol:7	dataset_id:9	element_spec=s: ""	metadata=s: ""
RegisterDatasetV2	dataset:21 address:7 protocol:7	dataset_id:7	element_spec=s: ""	requested_dataset_id=s: ""	metadata=s: ""
Relayout	input:T	output:T
RelayoutLike	input:T layout_input:U	output:T
Relu	features:T	activations:T
Relu6	features:T	activations:T
Relu6Grad	gradients:T features:T	backprops:T
ReluGrad	gradients:T features:T	backprops:T
RemoteCall	target:7 args:*Tin	output:*Tout
RepeatDataset	input_dataset:21 count:9	handle:21	metadata=s: ""
RequantizationRange	input:Tinput input_min:1 input_max:1	output_min:1 output_max:1
RequantizationRangePerChannel	input:T input_min:1 input_max:1	output_min:1 output_max:1	T=type: DT_QINT32
Requantize	input:Tinput input_min:1 input_max:1 requested_output_min:1 requested_output_max:1	output:out_type output_min:1 output_max:1
RequantizePerChannel	input:T input_min:1 input_max:1 requested_output_min:1 requested_output_max:1	output:out_type output_min:1 output_max:1	T=type: DT_QINT32	out_type=type: DT_QUINT8
RequiresOlderGraphVersion		version:3
ReservedAttr
ReservedInput	input:3
Reshape	tensor:T shape:Tshape	output:T	Tshape=type: DT_INT32
ResizeArea	images:T size:3	resized_images:1	align_corners=b: false
ResizeBicubic	images:T size:3	resized_images:1	align_corners=b: false	half_pixel_centers=b: false
ResizeBicubicGrad	grads:1 original_image:T	output:T	align_corners=b: false	half_pixel_centers=b: false
ResizeBilinear	images:T size:3	resized_images:1	align_corners=b: false	half_pixel_centers=b: false
ResizeBilinearGrad	grads:1 original_image:T	output:T	align_corners=b: false	half_pixel_centers=b: false
ResizeNearestNeighbor	images:T size:3	resized_images:T	align_corners=b: false	half_pixel_centers=b: false
ResizeNearestNeighborGrad	grads:T size:3	output:T	align_corners=b: false	half_pixel_centers=b: false
ResourceAccumulatorApplyGradient	handle:20 local_step:9 gradient:dtype
ResourceAccumulatorNumAccumulated	handle:20	num_accumulated:3
ResourceAccumulatorSetGlobalStep	handle:20 new_global_step:9
ResourceAccumulatorTakeGradient	handle:20 num_required:3	average:dtype
ResourceApplyAdaMax	var:20 m:20 v:20 beta1_power:T lr:T beta1:T beta2:T epsilon:T grad:T		use_locking=b: false
ResourceApplyAdadelta	var:20 accum:20 accum_update:20 lr:T rho:T epsilon:T grad:T		use_locking=b: false
ResourceApplyAdagrad	var:20 accum:20 lr:T grad:T		use_locking=b: false	update_slots=b: true
ResourceApplyAdagradDA	var:20 gradient_accumulator:20 gradient_squared_accumulator:20 grad:T lr:T l1:T l2:T global_step:9		use_locking=b: false
ResourceApplyAdagradV2	var:20 accum:20 lr:T epsilon:T grad:T		use_locking=b: false	update_slots=b: true
ResourceApplyAdam	var:20 m:20 v:20 beta1_power:T beta2_power:T lr:T beta1:T beta2:T epsilon:T grad:T		use_locking=b: false	use_nesterov=b: false
ResourceApplyAdamWithAmsgrad	var:20 m:20 v:20 vhat:20 beta1_power:T beta2_power:T lr:T beta1:T beta2:T epsilon:T grad:T		use_locking=b: false
ResourceApplyAddSign	var:20 m:20 lr:T alpha:T sign_decay:T beta:T grad:T		use_locking=b: false
ResourceApplyCenteredRMSProp	var:20 mg:20 ms:20 mom:20 lr:T rho:T momentum:T epsilon:T grad:T		use_locking=b: false
ResourceApplyFtrl	var:20 accum:20 linear:20 grad:T lr:T l1:T l2:T lr_power:T		use_locking=b: false	multiply_linear_by_lr=b: false
ResourceApplyFtrlV2	var:20 accum:20 linear:20 grad:T lr:T l1:T l2:T l2_shrinkage:T lr_power:T		use_locking=b: false	multiply_linear_by_lr=b: false
ResourceApplyGradientDescent	var:20 alpha:T delta:T		use_locking=b: false
ResourceApplyKerasMomentum	var:20 accum:20 lr:T grad:T momentum:T		use_locking=b: false	use_nesterov=b: false
ResourceApplyMomentum	var:20 accum:20 lr:T grad:T momentum:T		use_locking=b: false	use_nesterov=b: false
ResourceApplyPowerSign	var:20 m:20 lr:T logbase:T sign_decay:T beta:T grad:T		use_locking=b: false
ResourceApplyProximalAdagrad	var:20 accum:20 lr:T l1:T l2:T grad:T		use_locking=b: false
ResourceApplyProximalGradientDescent	var:20 alpha:T l1:T l2:T delta:T		use_locking=b: false
ResourceApplyRMSProp	var:20 ms:20 mom:20 lr:T rho:T momentum:T epsilon:T grad:T		use_locking=b: false
ResourceConditionalAccumulator		handle:20	container=s: ""	shared_name=s: ""	reduction_type=s: "MEAN"
ResourceCountUpTo	resource:20	output:T
ResourceCreateOp	resource:20
ResourceGather	resource:20 indices:Tindices	output:dtype	batch_dims=i: 0	validate_indices=b: true
ResourceGatherNd	resource:20 indices:Tindices	output:dtype
ResourceInitializedOp	resource:20	initialized:10
ResourceScatterAdd	resource:20 indices:Tindices updates:dtype
ResourceScatterDiv	resource:20 indices:Tindices updates:dtype
ResourceScatterMax	resource:20 indices:Tindices updates:dtype
ResourceScatterMin	resource:20 indices:Tindices updates:dtype
ResourceScatterMul	resource:20 indices:Tindices updates:dtype
ResourceScatterNdAdd	ref:20 indices:Tindices updates:T		use_locking=b: true	bad_indices_policy=s: ""
ResourceScatterNdMax	ref:20 indices:Tindices updates:T		use_locking=b: true	bad_indices_policy=s: ""
ResourceScatterNdMin	ref:20 indices:Tindices updates:T		use_locking=b: true	bad_indices_policy=s: ""
ResourceScatterNdSub	ref:20 indices:Tindices updates:T		use_locking=b: true	bad_indices_policy=s: ""
ResourceScatterNdUpdate	ref:20 indices:Tindices updates:T		use_locking=b: true	bad_indices_policy=s: ""
ResourceScatterSub	resource:20 indices:Tindices updates:dtype
ResourceScatterUpdate	resource:20 indices:Tindices updates:dtype
ResourceSparseApplyAdadelta	var:20 accum:20 accum_update:20 lr:T rho:T epsilon:T grad:T indices:Tindices		use_locking=b: false
ResourceSparseApplyAdagrad	var:20 accum:20 lr:T grad:T indices:Tindices		use_locking=b: false	update_slots=b: true
ResourceSparseApplyAdagradDA	var:20 gradient_accumulator:20 gradient_squared_accumulator:20 grad:T indices:Tindices lr:T l1:T l2:T global_step:9		use_locking=b: false
ResourceSparseApplyAdagradV2	var:20 accum:20 lr:T epsilon:T grad:T indices:Tindices		use_locking=b: false	update_slots=b: true
ResourceSparseApplyCenteredRMSProp	var:20 mg:20 ms:20 mom:20 lr:T rho:T momentum:T epsilon:T grad:T indices:Tindices		use_locking=b: false
ResourceSparseApplyFtrl	var:20 accum:20 linear:20 grad:T indices:Tindices lr:T l1:T l2:T lr_power:T		use_locking=b: false	multiply_linear_by_lr=b: false
ResourceSparseApplyFtrlV2	var:20 accum:20 linear:20 grad:T indices:Tindices lr:T l1:T l2:T l2_shrinkage:T lr_power:T		use_locking=b: false	multiply_linear_by_lr=b: false
ResourceSparseApplyKerasMomentum	var:20 accum:20 lr:T grad:T indices:Tindices momentum:T		use_locking=b: false	use_nesterov=b: false
ResourceSparseApplyMomentum	var:20 accum:20 lr:T grad:T indices:Tindices momentum:T		use_locking=b: false	use_nesterov=b: false
ResourceSparseApplyProximalAdagrad	var:20 accum:20 lr:T l1:T l2:T grad:T indices:Tindices		use_locking=b: false
ResourceSparseApplyProximalGradientDescent	var:20 alpha:T l1:T l2:T grad:T indices:Tindices		use_locking=b: false
ResourceSparseApplyRMSProp	var:20 ms:20 mom:20 lr:T rho:T momentum:T epsilon:T grad:T indices:Tindices		use_locking=b: false
ResourceStridedSliceAssign	ref:20 begin:Index end:Index strides:Index value:T		begin_mask=i: 0	end_mask=i: 0	ellipsis_mask=i: 0	new_axis_mask=i: 0	shrink_axis_mask=i: 0
ResourceUsingOp	resource:20
Restore	file_pattern:7 tensor_name:7	tensor:dt	preferred_shard=i: -1
RestoreSlice	file_pattern:7 tensor_name:7 shape_and_slice:7	tensor:dt	preferred_shard=i: -1
RestoreV2	prefix:7 tensor_names:7 shape_and_slices:7	tensors:*dtypes
Restrict	a:T	out:T
RetrieveAllTPUEmbeddingParameters		parameters:NumTables*1 auxiliary1:NumTables*1 auxiliary2:NumTables*1 auxiliary3:NumTables*1 auxiliary4:NumTables*1 auxiliary5:NumTables*1 auxiliary6:NumTables*1 auxiliary7:NumTables*1
RetrieveTPUEmbeddingADAMParameters		parameters:1 momenta:1 velocities:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingAdadeltaParameters		parameters:1 accumulators:1 updates:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingAdagradMomentumParameters		parameters:1 accumulators:1 momenta:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingAdagradParameters		parameters:1 accumulators:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingCenteredRMSPropParameters		parameters:1 ms:1 mom:1 mg:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingFTRLParameters		parameters:1 accumulators:1 linears:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingFrequencyEstimatorParameters		parameters:1 last_hit_step:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingMDLAdagradLightParameters		parameters:1 accumulators:1 weights:1 benefits:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingMomentumParameters		parameters:1 momenta:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingProximalAdagradParameters		parameters:1 accumulators:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingProximalYogiParameters		parameters:1 v:1 m:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingRMSPropParameters		parameters:1 ms:1 mom:1	table_id=i: -1	table_name=s: ""	config=s: ""
RetrieveTPUEmbeddingStochasticGradientDescentParameters		parameters:1	table_id=i: -1	table_name=s: ""	config=s: ""
Reverse	tensor:T dims:10	output:T
ReverseSequence	input:T seq_lengths:Tlen	output:T	batch_dim=i: 0	Tlen=type: DT_INT64
ReverseV2	tensor:T axis:Tidx	output:T	Tidx=type: DT_INT32
RewriteDataset	input_dataset:21 rewrite_name:7	handle:21
RightShift	x:T y:T	z:T
Rint	x:T	y:T
RiscAbs	x:T	y:T
RiscAdd	x:T y:T	z:T
RiscBinaryArithmetic	x:T y:T	z:T
RiscBinaryComparison	x:T y:T	z:10
RiscBitcast	x:SrcT	y:DstT
RiscBroadcast	input:T shape:Tidx	output:T	Tidx=type: DT_INT32
RiscCast	x:SrcT	y:DstT
RiscCeil	x:T	y:T
RiscCholesky	input:T	output:T
RiscConcat	values:N*T axis:Tidx	output:T	Tidx=type: DT_INT32
RiscCondition	pred:10 input_true:SrcT input_false:SrcT	output:DstT
RiscConv	input:T filter:T	output:T	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
RiscCos	x:T	y:T
RiscDiv	x:T y:T	z:T
RiscDot	a:T b:T	product:T	transpose_a=b: false	transpose_b=b: false
RiscExp	x:T	y:T
RiscFft	input:Tcomplex	output:Tcomplex	Tcomplex=type: DT_COMPLEX64
RiscFloor	x:T	y:T
RiscGather	params:Tparams indices:Tindices axis:Taxis	output:Tparams	batch_dims=i: 0
RiscImag	input:T	output:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
RiscIsFinite	x:T	y:10
RiscLog	x:T	y:T
RiscLogicalAnd	x:10 y:10	z:10
RiscLogicalNot	x:10	z:10
RiscLogicalOr	x:10 y:10	z:10
RiscMax	x:T y:T	max:T
RiscMin	x:T y:T	z:T
RiscMul	x:T y:T	z:T
RiscNeg	x:T	y:T
RiscPad	input:T paddings:Tpaddings constant_values:T	output:T	Tpaddings=type: DT_INT32
RiscPool	value:T	output:T	data_format=s: "NHWC"
RiscPow	x:T y:T	z:T
RiscRandomUniform	shape:T	output:1	seed=i: 0
RiscReal	input:T	output:Tout	T=type: DT_COMPLEX64	Tout=type: DT_FLOAT
RiscReduce	tensor:T axis:Index	output:T	Index=type: DT_INT32
RiscRem	x:T y:T	z:T
RiscReshape	tensor:T shape:Tshape	output:T	Tshape=type: DT_INT32
RiscReverse	tensor:T axis:Tidx	output:T	Tidx=type: DT_INT32
RiscScatter	indices:Tindices updates:T shape:Tindices	output:T
RiscShape	input:T	output:out_type	out_type=type: DT_INT32
RiscSign	x:T	y:T
RiscSlice	input:T begin:Index size:Index	output:T
RiscSort	input:T axis:Index	output:T	Index=type: DT_INT32
RiscSqueeze	input:T	output:T	squeeze_dims=list { }
RiscSub	x:T y:T	z:T
RiscTranspose	x:T perm:Tperm	y:T	Tperm=type: DT_INT32
RiscTriangularSolve	matrix:T rhs:T	output:T	lower=b: true	adjoint=b: false
RiscUnary	x:T	y:T
RiscWhile	input:*T	output:*T	output_shapes=list { }	parallel_iterations=i: 10
RngReadAndSkip	resource:20 alg:3 delta:23	value:9
RngSkip	resource:20 algorithm:9 delta:9
Roll	input:T shift:Tshift axis:Taxis	output:T
Round	x:T	y:T
RpcCall	client:20 method_name:7 args:*Tin timeout_in_ms:9	future:20 deleter:21
RpcCheckStatus	status_or:20	error_code:9 error:7
RpcClient	server_address:7 timeout_in_ms:9	client:20 method_specs:7	shared_name=s: ""	list_registered_methods=b: false
RpcGetValue	status_or:20	output:*Tout
RpcServer	server_address:7	server:20
RpcServerRegister	server:20 method_name:7 captured_inputs:*Tin		Tin=list { }	input_specs=s: ""
RpcServerStart	server:20
Rsqrt	x:T	y:T
RsqrtGrad	y:T dy:T	z:T
SampleDistortedBoundingBox	image_size:T bounding_boxes:1	begin:T size:T bboxes:1	seed=i: 0	seed2=i: 0	min_object_covered=f: 0.1	aspect_ratio_range=list { f: 0.75 f: 1.33 }	area_range=list { f: 0.05 f: 1.0 }	max_attempts=i: 100	use_image_if_no_bounding_boxes=b: false
SampleDistortedBoundingBoxV2	image_size:T bounding_boxes:1 min_object_covered:1	begin:T size:T bboxes:1	seed=i: 0	seed2=i: 0	aspect_ratio_range=list { f: 0.75 f: 1.33 }	area_range=list { f: 0.05 f: 1.0 }	max_attempts=i: 100	use_image_if_no_bounding_boxes=b: false
SamplingDataset	input_dataset:21 rate:1 seed:9 seed2:9	handle:21
Save	filename:7 tensor_names:7 data:*T
SaveDataset	input_dataset:21 path:7 shard_func_other_args:*Tshard_func_args		compression=s: ""	use_shard_func=b: true
SaveDatasetV2	input_dataset:21 path:7 shard_func_other_args:*Tshard_func_args	handle:21	compression=s: ""	use_shard_func=b: true
SaveSlices	filename:7 tensor_names:7 shapes_and_slices:7 data:*T
SaveV2	prefix:7 tensor_names:7 shape_and_slices:7 tensors:*dtypes
ScalarSummary	tags:7 values:T	summary:7
ScaleAndTranslate	images:T size:3 scale:1 translation:1	resized_images:1	kernel_type=s: "lanczos3"	antialias=b: true
ScaleAndTranslateGrad	grads:T original_image:T scale:1 translation:1	output:T	kernel_type=s: "lanczos3"	antialias=b: true
ScanDataset	input_dataset:21 initial_state:*Tstate other_arguments:*Targuments	handle:21	preserve_cardinality=b: false	use_default_device=b: true	metadata=s: ""
ScatterAdd	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterDiv	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterMax	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterMin	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterMul	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterNd	indices:Tindices updates:T shape:Tindices	output:T	bad_indices_policy=s: ""
ScatterNdAdd	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false	bad_indices_policy=s: ""
ScatterNdMax	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false	bad_indices_policy=s: ""
ScatterNdMin	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false	bad_indices_policy=s: ""
ScatterNdNonAliasingAdd	input:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
ScatterNdSub	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false	bad_indices_policy=s: ""
ScatterNdUpdate	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: true	bad_indices_policy=s: ""
ScatterSub	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: false
ScatterUpdate	&ref:T indices:Tindices updates:T	&output_ref:T	use_locking=b: true
SdcaFprint	input:7	output:9
SdcaOptimizer	sparse_example_indices:num_sparse_features*9 sparse_feature_indices:num_sparse_features*9 sparse_feature_values:num_sparse_features_with_values*1 dense_features:num_dense_features*1 example_weights:1 example_labels:1 sparse_indices:num_sparse_features*9 sparse_weights:num_sparse_features*1 dense_weights:num_dense_features*1 example_state_data:1	out_example_state_data:1 out_delta_sparse_weights:num_sparse_features*1 out_delta_dense_weights:num_dense_features*1	adaptative=b: false
SdcaOptimizerV2	sparse_example_indices:num_sparse_features*9 sparse_feature_indices:num_sparse_features*9 sparse_feature_values:num_sparse_features_with_values*1 dense_features:num_dense_features*1 example_weights:1 example_labels:1 sparse_indices:num_sparse_features*9 sparse_weights:num_sparse_features*1 dense_weights:num_dense_features*1 example_state_data:1	out_example_state_data:1 out_delta_sparse_weights:num_sparse_features*1 out_delta_dense_weights:num_dense_features*1	adaptive=b: false
SdcaShrinkL1	&weights:num_features*1
SegmentMax	data:T segment_ids:Tindices	output:T
SegmentMaxV2	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
SegmentMean	data:T segment_ids:Tindices	output:T
SegmentMin	data:T segment_ids:Tindices	output:T
SegmentMinV2	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
SegmentProd	data:T segment_ids:Tindices	output:T
SegmentProdV2	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
SegmentSum	data:T segment_ids:Tindices	output:T
SegmentSumV2	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
Select	condition:10 t:T e:T	output:T
SelectV2	condition:10 t:T e:T	output:T
SelfAdjointEig	input:T	output:T
SelfAdjointEigV2	input:T	e:T v:T	compute_v=b: true
Selu	features:T	activations:T
SeluGrad	gradients:T outputs:T	backprops:T
Send	tensor:T		client_terminated=b: false
SendTPUEmbeddingGradients	inputs:N*1 learning_rates:NN*1		NN=i: 0
SerializeIterator	resource_handle:20	serialized:21	external_state_policy=i: 0
SerializeManySparse	sparse_indices:9 sparse_values:T sparse_shape:9	serialized_sparse:out_type	out_type=type: DT_STRING
SerializeSparse	sparse_indices:9 sparse_values:T sparse_shape:9	serialized_sparse:out_type	out_type=type: DT_STRING
SerializeTensor	tensor:T	serialized:7
SetSize	set_indices:9 set_values:T set_shape:9	size:3	validate_indices=b: true
SetStatsAggregatorDataset	input_dataset:21 stats_aggregator:20 tag:7 counter_prefix:7	handle:21
Shape	input:T	output:out_type	out_type=type: DT_INT32
ShapeN	input:N*T	output:N*out_type	out_type=type: DT_INT32
ShardDataset	input_dataset:21 num_shards:9 index:9	handle:21	require_non_empty=b: false	metadata=s: ""
ShardedFilename	basename:7 shard:3 num_shards:3	filename:7
ShardedFilespec	basename:7 num_shards:3	filename:7
ShuffleAndRepeatDataset	input_dataset:21 buffer_size:9 seed:9 seed2:9 count:9	handle:21	reshuffle_each_iteration=b: true	metadata=s: ""
ShuffleAndRepeatDatasetV2	input_dataset:21 buffer_size:9 seed:9 seed2:9 count:9 seed_generator:20	handle:21	reshuffle_each_iteration=b: true	metadata=s: ""
ShuffleDataset	input_dataset:21 buffer_size:9 seed:9 seed2:9	handle:21	reshuffle_each_iteration=b: true	metadata=s: ""
ShuffleDatasetV2	input_dataset:21 buffer_size:9 seed_generator:20	handle:21	metadata=s: ""
ShuffleDatasetV3	input_dataset:21 buffer_size:9 seed:9 seed2:9 seed_generator:20	handle:21	reshuffle_each_iteration=b: true	metadata=s: ""
ShutdownDistributedTPU
ShutdownTPUSystem		success:10
Sigmoid	x:T	y:T
SigmoidGrad	y:T dy:T	z:T
Sign	x:T	y:T
Simple	a:3	out:1
SimpleStruct		a:n_a*3
Sin	x:T	y:T
Sinh	x:T	y:T
Size	input:T	output:out_type	out_type=type: DT_INT32
SkipDataset	input_dataset:21 count:9	handle:21	metadata=s: ""
Skipgram		vocab_word:7 vocab_freq:3 words_per_epoch:9 current_epoch:3 total_words_processed:9 examples:3 labels:3	window_size=i: 5	min_count=i: 5	subsample=f: 0.001
SleepDataset	input_dataset:21 sleep_microseconds:9	handle:21
SleepIdentityOp	sleep_seconds:3 input:T	output:T
SleepOp	sleep_seconds:3
Slice	input:T begin:Index size:Index	output:T
SlidingWindowDataset	input_dataset:21 window_size:9 window_shift:9 window_stride:9	handle:21	drop_remainder=b: true
Snapshot	input:T	output:T
SnapshotChunkDataset	chunk_file:7	handle:21	compression=s: ""
SnapshotDataset	input_dataset:21 path:7	handle:21	compression=s: ""	reader_path_prefix=s: ""	writer_path_prefix=s: ""	shard_size_bytes=i: 10737418240	pending_snapshot_expiry_seconds=i: 86400	num_reader_threads=i: 1	reader_buffer_size=i: 1	num_writer_threads=i: 1	writer_buffer_size=i: 1	shuffle_on_read=b: false	seed=i: 0	seed2=i: 0	mode=s: "auto"	snapshot_name=s: ""
SnapshotDatasetReader	shard_dir:7 start_index:9	handle:21	compression=s: ""
SnapshotDatasetV2	input_dataset:21 path:7 reader_func_other_args:*Treader_func_args shard_func_other_args:*Tshard_func_args	handle:21	compression=s: ""	reader_prefix=s: ""	writer_prefix=s: ""	hash_valid=b: false	hash=i: 0	metadata=s: ""
SnapshotNestedDatasetReader	inputs:N*21	handle:21
SobolSample	dim:3 num_results:3 skip:3	samples:dtype	dtype=type: DT_FLOAT
Softmax	logits:T	softmax:T
SoftmaxCrossEntropyWithLogits	features:T labels:T	loss:T backprop:T
Softplus	features:T	activations:T
SoftplusGrad	gradients:T features:T	backprops:T
Softsign	features:T	activations:T
SoftsignGrad	gradients:T features:T	backprops:T
SortListOfSparseCoreCooTensors	row_ids_list:N*3 col_ids_list:N*3 gains_list:N*1	sorted_row_ids:3 sorted_col_ids:3 sorted_gains:1 id_counts:3
SpaceToBatch	input:T paddings:Tpaddings	output:T	Tpaddings=type: DT_INT32
SpaceToBatchND	input:T block_shape:Tblock_shape paddings:Tpaddings	output:T	Tblock_shape=type: DT_INT32	Tpaddings=type: DT_INT32
SpaceToDepth	input:T	output:T	data_format=s: "NHWC"
SparseAccumulatorApplyGradient	&handle:7 local_step:9 gradient_indices:9 gradient_values:dtype gradient_shape:9
SparseAccumulatorTakeGradient	&handle:7 num_required:3	indices:9 values:dtype shape:9
SparseAdd	a_indices:9 a_values:T a_shape:9 b_indices:9 b_values:T b_shape:9 thresh:Treal	sum_indices:9 sum_values:T sum_shape:9
SparseAddGrad	backprop_val_grad:T a_indices:9 b_indices:9 sum_indices:9	a_val_grad:T b_val_grad:T
SparseApplyAdadelta	&var:T &accum:T &accum_update:T lr:T rho:T epsilon:T grad:T indices:Tindices	&out:T	use_locking=b: false
SparseApplyAdagrad	&var:T &accum:T lr:T grad:T indices:Tindices	&out:T	use_locking=b: false	update_slots=b: true
SparseApplyAdagradDA	&var:T &gradient_accumulator:T &gradient_squared_accumulator:T grad:T indices:Tindices lr:T l1:T l2:T global_step:9	&out:T	use_locking=b: false
SparseApplyAdagradV2	&var:T &accum:T lr:T epsilon:T grad:T indices:Tindices	&out:T	use_locking=b: false	update_slots=b: true
SparseApplyCenteredRMSProp	&var:T &mg:T &ms:T &mom:T lr:T rho:T momentum:T epsilon:T grad:T indices:Tindices	&out:T	use_locking=b: false
SparseApplyFtrl	&var:T &accum:T &linear:T grad:T indices:Tindices lr:T l1:T l2:T lr_power:T	&out:T	use_locking=b: false	multiply_linear_by_lr=b: false
SparseApplyFtrlV2	&var:T &accum:T &linear:T grad:T indices:Tindices lr:T l1:T l2:T l2_shrinkage:T lr_power:T	&out:T	use_locking=b: false	multiply_linear_by_lr=b: false
SparseApplyMomentum	&var:T &accum:T lr:T grad:T indices:Tindices momentum:T	&out:T	use_locking=b: false	use_nesterov=b: false
SparseApplyProximalAdagrad	&var:T &accum:T lr:T l1:T l2:T grad:T indices:Tindices	&out:T	use_locking=b: false
SparseApplyProximalGradientDescent	&var:T alpha:T l1:T l2:T grad:T indices:Tindices	&out:T	use_locking=b: false
SparseApplyRMSProp	&var:T &ms:T &mom:T lr:T rho:T momentum:T epsilon:T grad:T indices:Tindices	&out:T	use_locking=b: false
SparseBincount	indices:9 values:Tidx dense_shape:9 size:Tidx weights:T	output:T	binary_output=b: false
SparseConcat	indices:N*9 values:N*T shapes:N*9	output_indices:9 output_values:T output_shape:9
SparseConditionalAccumulator		&handle:7	container=s: ""	shared_name=s: ""	reduction_type=s: "MEAN"
SparseCountSparseOutput	indices:9 values:T dense_shape:9 weights:output_type	output_indices:9 output_values:output_type output_dense_shape:9	minlength=i: -1	maxlength=i: -1
SparseCross	indices:N*9 values:*sparse_types shapes:N*9 dense_inputs:*dense_types	output_indices:9 output_values:out_type output_shape:9
SparseCrossHashed	indices:N*9 values:*sparse_types shapes:N*9 dense_inputs:*dense_types num_buckets:9 strong_hash:10 salt:9	output_indices:9 output_values:9 output_shape:9
SparseCrossV2	indices:N*9 values:*sparse_types shapes:N*9 dense_inputs:*dense_types sep:7	output_indices:9 output_values:7 output_shape:9
SparseDenseCwiseAdd	sp_indices:9 sp_values:T sp_shape:9 dense:T	output:T
SparseDenseCwiseDiv	sp_indices:9 sp_values:T sp_shape:9 dense:T	output:T
SparseDenseCwiseMul	sp_indices:9 sp_values:T sp_shape:9 dense:T	output:T
SparseFillEmptyRows	indices:9 values:T dense_shape:9 default_value:T	output_indices:9 output_values:T empty_row_indicator:10 reverse_index_map:9
SparseFillEmptyRowsGrad	reverse_index_map:9 grad_values:T	d_values:T d_default_value:T
SparseMatMul	a:Ta b:Tb	product:1	transpose_a=b: false	transpose_b=b: false	a_is_sparse=b: false	b_is_sparse=b: false	Ta=type: DT_FLOAT	Tb=type: DT_FLOAT
SparseMatrixAdd	a:21 b:21 alpha:T beta:T	c:21
SparseMatrixMatMul	a:21 b:T	output:T	transpose_a=b: false	transpose_b=b: false	adjoint_a=b: false	adjoint_b=b: false	transpose_output=b: false	conjugate_output=b: false
SparseMatrixMul	a:21 b:T	output:21
SparseMatrixNNZ	sparse_matrix:21	nnz:3
SparseMatrixOrderingAMD	input:21	output:3
SparseMatrixSoftmax	logits:21	softmax:21
SparseMatrixSoftmaxGrad	softmax:21 grad_softmax:21	gradient:21
SparseMatrixSparseCholesky	input:21 permutation:3	output:21
SparseMatrixSparseMatMul	a:21 b:21	c:21	transpose_a=b: false	transpose_b=b: false	adjoint_a=b: false	adjoint_b=b: false
SparseMatrixTranspose	input:21	output:21	conjugate=b: false
SparseMatrixZeros	dense_shape:9	sparse_matrix:21
SparseReduceMax	input_indices:9 input_values:T input_shape:9 reduction_axes:3	output:T	keep_dims=b: false
SparseReduceMaxSparse	input_indices:9 input_values:T input_shape:9 reduction_axes:3	output_indices:9 output_values:T output_shape:9	keep_dims=b: false
SparseReduceSum	input_indices:9 input_values:T input_shape:9 reduction_axes:3	output:T	keep_dims=b: false
SparseReduceSumSparse	input_indices:9 input_values:T input_shape:9 reduction_axes:3	output_indices:9 output_values:T output_shape:9	keep_dims=b: false
SparseReorder	input_indices:9 input_values:T input_shape:9	output_indices:9 output_values:T
SparseReshape	input_indices:9 input_shape:9 new_shape:9	output_indices:9 output_shape:9
SparseSegmentMean	data:T indices:Tidx segment_ids:Tsegmentids	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSegmentMeanGrad	grad:T indices:Tidx segment_ids:Tsegmentids output_dim0:3	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentMeanGradV2	grad:T indices:Tidx segment_ids:Tsegmentids dense_output_dim0:3	output:T sorted_unique_indices:Tidx	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentMeanWithNumSegments	data:T indices:Tidx segment_ids:Tsegmentids num_segments:Tnumsegments	output:T	Tidx=type: DT_INT32	Tnumsegments=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSegmentSqrtN	data:T indices:Tidx segment_ids:Tsegmentids	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSegmentSqrtNGrad	grad:T indices:Tidx segment_ids:Tsegmentids output_dim0:3	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentSqrtNGradV2	grad:T indices:Tidx segment_ids:Tsegmentids dense_output_dim0:3	output:T sorted_unique_indices:Tidx	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentSqrtNWithNumSegments	data:T indices:Tidx segment_ids:Tsegmentids num_segments:Tnumsegments	output:T	Tidx=type: DT_INT32	Tnumsegments=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSegmentSum	data:T indices:Tidx segment_ids:Tsegmentids	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSegmentSumGrad	grad:T indices:Tidx segment_ids:Tsegmentids output_dim0:3	output:T	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentSumGradV2	grad:T indices:Tidx segment_ids:Tsegmentids dense_output_dim0:3	output:T sorted_unique_indices:Tidx	Tidx=type: DT_INT32	Tsegmentids=type: DT_INT32
SparseSegmentSumWithNumSegments	data:T indices:Tidx segment_ids:Tsegmentids num_segments:Tnumsegments	output:T	Tidx=type: DT_INT32	Tnumsegments=type: DT_INT32	Tsegmentids=type: DT_INT32	sparse_gradient=b: false
SparseSlice	indices:9 values:T shape:9 start:9 size:9	output_indices:9 output_values:T output_shape:9
SparseSliceGrad	backprop_val_grad:T input_indices:9 input_start:9 output_indices:9	val_grad:T
SparseSoftmax	sp_indices:9 sp_values:T sp_shape:9	output:T
SparseSoftmaxCrossEntropyWithLogits	features:T labels:Tlabels	loss:T backprop:T	Tlabels=type: DT_INT64
SparseSparseMaximum	a_indices:9 a_values:T a_shape:9 b_indices:9 b_values:T b_shape:9	output_indices:9 output_values:T
SparseSparseMinimum	a_indices:9 a_values:T a_shape:9 b_indices:9 b_values:T b_shape:9	output_indices:9 output_values:T
SparseSplit	split_dim:9 indices:9 values:T shape:9	output_indices:num_split*9 output_values:num_split*T output_shape:num_split*9
SparseTensorDenseAdd	a_indices:Tindices a_values:T a_shape:Tindices b:T	output:T
SparseTensorDenseMatMul	a_indices:Tindices a_values:T a_shape:9 b:T	product:T	Tindices=type: DT_INT64	adjoint_a=b: false	adjoint_b=b: false
SparseTensorSliceDataset	indices:9 values:Tvalues dense_shape:9	handle:21
SparseTensorToCSRSparseMatrix	indices:9 values:T dense_shape:9	sparse_matrix:21
SparseToDense	sparse_indices:Tindices output_shape:Tindices sparse_values:T default_value:T	dense:T	validate_indices=b: true
SparseToSparseSetOperation	set1_indices:9 set1_values:T set1_shape:9 set2_indices:9 set2_values:T set2_shape:9	result_indices:9 result_values:T result_shape:9	validate_indices=b: true
Spence	x:T	y:T
Split	split_dim:3 value:T	output:num_split*T
SplitDedupData	input:21	integer_tensor:integer_type float_tensor:float_type	config=s: ""
SplitV	value:T size_splits:Tlen split_dim:3	output:num_split*T	Tlen=type: DT_INT64
SqlDataset	driver_name:7 data_source_name:7 query:7	handle:21
Sqrt	x:T	y:T
SqrtGrad	y:T dy:T	z:T
Square	x:T	y:T
SquaredDifference	x:T y:T	z:T
Squeeze	input:T	output:T	squeeze_dims=list { }
Stack		&handle:7	stack_name=s: ""
StackClose	&handle:7
StackCloseV2	handle:20
StackPop	&handle:7	elem:elem_type
StackPopV2	handle:20	elem:elem_type
StackPush	&handle:7 elem:T	output:T	swap_memory=b: false
StackPushV2	handle:20 elem:T	output:T	swap_memory=b: false
StackV2	max_size:3	handle:20	stack_name=s: ""
Stage	values:*dtypes		capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
StageClear			capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
StagePeek	index:3	values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
StageSize		size:3	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
StatefulPartitionedCall	args:*Tin	output:*Tout	config=s: ""	config_proto=s: ""	executor_type=s: ""
StatefulRandomBinomial	resource:20 algorithm:9 shape:S counts:T probs:T	output:dtype	T=type: DT_DOUBLE	dtype=type: DT_INT64
StatefulStandardNormal	resource:20 shape:shape_dtype	output:dtype	dtype=type: DT_FLOAT	shape_dtype=type: DT_INT64
StatefulStandardNormalV2	resource:20 algorithm:9 shape:shape_dtype	output:dtype	dtype=type: DT_FLOAT	shape_dtype=type: DT_INT64
StatefulTruncatedNormal	resource:20 algorithm:9 shape:shape_dtype	output:dtype	dtype=type: DT_FLOAT	shape_dtype=type: DT_INT64
StatefulUniform	resource:20 algorithm:9 shape:shape_dtype	output:dtype	dtype=type: DT_FLOAT	shape_dtype=type: DT_INT64
StatefulUniformFullInt	resource:20 algorithm:9 shape:shape_dtype	output:dtype	dtype=type: DT_UINT64	shape_dtype=type: DT_INT64
StatefulUniformInt	resource:20 algorithm:9 shape:shape_dtype minval:dtype maxval:dtype	output:dtype	dtype=type: DT_INT64	shape_dtype=type: DT_INT64
StatelessCase	branch_index:3 input:*Tin	output:*Tout	output_shapes=list { }
StatelessIf	cond:Tcond input:*Tin	output:*Tout	output_shapes=list { }
StatelessMultinomial	logits:T num_samples:3 seed:Tseed	output:output_dtype	Tseed=type: DT_INT64	output_dtype=type: DT_INT64
StatelessParameterizedTruncatedNormal	shape:S seed:Tseed means:dtype stddevs:dtype minvals:dtype maxvals:dtype	output:dtype	Tseed=type: DT_INT64
StatelessRandomBinomial	shape:S seed:Tseed counts:T probs:T	output:dtype	Tseed=type: DT_INT64	T=type: DT_DOUBLE	dtype=type: DT_INT64
StatelessRandomGammaV2	shape:T seed:Tseed alpha:dtype	output:dtype	Tseed=type: DT_INT64
StatelessRandomGammaV3	shape:shape_dtype key:23 counter:23 alg:3 alpha:dtype	output:dtype	shape_dtype=type: DT_INT32
StatelessRandomGetAlg		alg:3
StatelessRandomGetKeyCounter	seed:Tseed	key:23 counter:23	Tseed=type: DT_INT64
StatelessRandomGetKeyCounterAlg	seed:Tseed	key:23 counter:23 alg:3	Tseed=type: DT_INT64
StatelessRandomNormal	shape:T seed:Tseed	output:dtype	dtype=type: DT_FLOAT	T=type: DT_INT32	Tseed=type: DT_INT64
StatelessRandomNormalV2	shape:Tshape key:23 counter:23 alg:3	output:dtype	dtype=type: DT_FLOAT	Tshape=type: DT_INT32
StatelessRandomPoisson	shape:T seed:Tseed lam:Rtype	output:dtype	Tseed=type: DT_INT64
StatelessRandomUniform	shape:T seed:Tseed	output:dtype	dtype=type: DT_FLOAT	T=type: DT_INT32	Tseed=type: DT_INT64
StatelessRandomUniformFullInt	shape:T seed:Tseed	output:dtype	dtype=type: DT_UINT64	T=type: DT_INT32	Tseed=type: DT_INT64
StatelessRandomUniformFullIntV2	shape:Tshape key:23 counter:23 alg:3	output:dtype	dtype=type: DT_UINT64	Tshape=type: DT_INT32
StatelessRandomUniformInt	shape:T seed:Tseed minval:dtype maxval:dtype	output:dtype	Tseed=type: DT_INT64
StatelessRandomUniformIntV2	shape:Tshape key:23 counter:23 alg:3 minval:dtype maxval:dtype	output:dtype	Tshape=type: DT_INT32
StatelessRandomUniformV2	shape:Tshape key:23 counter:23 alg:3	output:dtype	dtype=type: DT_FLOAT	Tshape=type: DT_INT32
StatelessSampleDistortedBoundingBox	image_size:T bounding_boxes:1 min_object_covered:1 seed:Tseed	begin:T size:T bboxes:1	aspect_ratio_range=list { f: 0.75 f: 1.33 }	area_range=list { f: 0.05 f: 1.0 }	max_attempts=i: 100	use_image_if_no_bounding_boxes=b: false
StatelessShuffle	value:T key:23 counter:23 alg:3	output:T
StatelessTruncatedNormal	shape:T seed:Tseed	output:dtype	dtype=type: DT_FLOAT	T=type: DT_INT32	Tseed=type: DT_INT64
StatelessTruncatedNormalV2	shape:Tshape key:23 counter:23 alg:3	output:dtype	dtype=type: DT_FLOAT	Tshape=type: DT_INT32
StatelessWhile	input:*T	output:*T	output_shapes=list { }	parallel_iterations=i: 10
StaticRegexFullMatch	input:7	output:10
StaticRegexReplace	input:7	output:7	replace_global=b: true
StatsAggregatorHandle		handle:20	container=s: ""	shared_name=s: ""
StatsAggregatorHandleV2		handle:20	container=s: ""	shared_name=s: ""
StatsAggregatorSetSummaryWriter	stats_aggregator:20 summary:20
StatsAggregatorSummary	iterator:20	summary:7
StochasticCastToInt	input:Tin key:23 counter:23 alg:3	output:Tout
StopGradient	input:T	output:T
StoreMinibatchStatisticsInFdo	program_key:7 max_ids:3 max_uniques:3
StridedSlice	input:T begin:Index end:Index strides:Index	output:T	begin_mask=i: 0	end_mask=i: 0	ellipsis_mask=i: 0	new_axis_mask=i: 0	shrink_axis_mask=i: 0
StridedSliceAssign	&ref:T begin:Index end:Index strides:Index value:T	&output_ref:T	begin_mask=i: 0	end_mask=i: 0	ellipsis_mask=i: 0	new_axis_mask=i: 0	shrink_axis_mask=i: 0
StridedSliceGrad	shape:Index begin:Index end:Index strides:Index dy:T	output:T	begin_mask=i: 0	end_mask=i: 0	ellipsis_mask=i: 0	new_axis_mask=i: 0	shrink_axis_mask=i: 0
StringFormat	inputs:*T	output:7	template=s: "%s"	placeholder=s: "%s"	summarize=i: 3
StringJoin	inputs:N*7	output:7	separator=s: ""
StringLength	input:7	output:3	unit=s: "BYTE"
StringListAttr
StringLower	input:7	output:7	encoding=s: ""
StringNGrams	data:7 data_splits:Tsplits	ngrams:7 ngrams_splits:Tsplits	Tsplits=type: DT_INT64
StringSplit	input:7 delimiter:7	indices:9 values:7 shape:9	skip_empty=b: true
StringSplitV2	input:7 sep:7	indices:9 values:7 shape:9	maxsplit=i: -1
StringStrip	input:7	output:7
StringToHashBucket	string_tensor:7	output:9
StringToHashBucketFast	input:7	output:9
StringToHashBucketStrong	input:7	output:9
StringToNumber	string_tensor:7	output:out_type	out_type=type: DT_FLOAT
StringUpper	input:7	output:7	encoding=s: ""
StubResourceHandleOp		resource:20	container=s: ""	shared_name=s: ""
Sub	x:T y:T	z:T
Substr	input:7 pos:T len:T	output:7	unit=s: "BYTE"
Sum	input:T reduction_indices:Tidx	output:T	keep_dims=b: false	Tidx=type: DT_INT32
SummaryWriter		writer:20	shared_name=s: ""	container=s: ""
Svd	input:T	s:T u:T v:T	compute_uv=b: true	full_matrices=b: false
Switch	data:T pred:10	output_false:T output_true:T
SymbolicGradient	input:*Tin	output:*Tout
SyncDevice
TFRecordDataset	filenames:7 compression_type:7 buffer_size:9	handle:21	metadata=s: ""
TFRecordDatasetV2	filenames:7 compression_type:7 buffer_size:9 byte_offsets:9	handle:21	metadata=s: ""
TFRecordReader		&reader_handle:7	container=s: ""	shared_name=s: ""	compression_type=s: ""
TFRecordReaderV2		reader_handle:20	container=s: ""	shared_name=s: ""	compression_type=s: ""
TPUAnnotateTensorsWithDynamicShape	tensors:*T	tpu_tensors:*T
TPUCompilationResult		output:7
TPUCompile	dynamic_shapes:NumDynamicShapes*9 guaranteed_constants:*Tguaranteed_constants	compilation_status:7 program:num_computations*7 may_modify_variables:num_computations*10
TPUCompileSucceededAssert	compilation_status:7
TPUCopyWithDynamicShape	tensors:*T unpadded_sizes:N*3	tpu_tensors:*T
TPUDummyInput		output:dtype
TPUEmbeddingActivations	embedding_variable:1 sliced_activations:1	output:1
TPUExecute	args:*Targs key:7	results:*Tresults
TPUExecuteAndUpdateVariables	args:*Targs key:7	results:*Tresults
TPUOrdinalSelector		device_ordinals:3
TPUPartitionedCall	args:*Tin device_ordinal:3	output:*Tout	autotuner_thresh=i: 0
TPUPartitionedInput	inputs:N*T	output:T	partition_dim=i: 0
TPUPartitionedInputV2	inputs:N*T	output:T	is_packed=b: false
TPUPartitionedOutput	inputs:T	output:num_splits*T	partition_dim=i: 0
TPUPartitionedOutputV2	inputs:T	output:num_splits*T
TPUReplicateMetadata			num_cores_per_replica=i: 1	topology=s: ""	use_tpu=b: true	device_assignment=list { }	computation_shape=list { }	host_compute_core=list { }	padding_map=list { }	step_marker_location=s: "STEP_MARK_AT_ENTRY"	allow_soft_placement=b: false	use_spmd_for_xla_partitioning=b: false	use_shardy_partitioner=b: false	tpu_compile_options_proto=s: ""
TPUReplicatedInput	inputs:N*T	output:T	is_mirrored_variable=b: false	index=i: -1	is_packed=b: false
TPUReplicatedOutput	input:T	outputs:num_replicas*T
TPUReshardVariables	vars:N*20 new_format_key:7 format_state_var:20
TPURoundRobin		device_ordinal:3
TakeDataset	input_dataset:21 count:9	handle:21	metadata=s: ""
TakeManySparseFromTensorsMap	sparse_handles:9	sparse_indices:9 sparse_values:dtype sparse_shape:9	container=s: ""	shared_name=s: ""
TakeWhileDataset	input_dataset:21 other_arguments:*Targuments	handle:21	metadata=s: ""
Tan	x:T	y:T
Tanh	x:T	y:T
TanhGrad	y:T dy:T	z:T
TemporaryVariable		&ref:dtype	var_name=s: ""
TensorArray	size:3	&handle:7	dynamic_size=b: false	clear_after_read=b: true	tensor_array_name=s: ""	element_shape=shape { unknown_rank: true }
TensorArrayClose	&handle:7
TensorArrayCloseV2	handle:7
TensorArrayCloseV3	handle:20
TensorArrayConcat	&handle:7 flow_in:1	value:dtype lengths:9	element_shape_except0=shape { unknown_rank: true }
TensorArrayConcatV2	handle:7 flow_in:1	value:dtype lengths:9	element_shape_except0=shape { unknown_rank: true }
TensorArrayConcatV3	handle:20 flow_in:1	value:dtype lengths:9	element_shape_except0=shape { unknown_rank: true }
TensorArrayGather	&handle:7 indices:3 flow_in:1	value:dtype	element_shape=shape { unknown_rank: true }
TensorArrayGatherV2	handle:7 indices:3 flow_in:1	value:dtype	element_shape=shape { unknown_rank: true }
TensorArrayGatherV3	handle:20 indices:3 flow_in:1	value:dtype	element_shape=shape { unknown_rank: true }
TensorArrayGrad	handle:7 flow_in:1	&grad_handle:7
TensorArrayGradV2	handle:7 flow_in:1	grad_handle:7
TensorArrayGradV3	handle:20 flow_in:1	grad_handle:20 flow_out:1
TensorArrayGradWithShape	handle:20 flow_in:1 shape_to_prepend:3	grad_handle:20 flow_out:1
TensorArrayPack	&handle:7 flow_in:1	value:dtype	element_shape=shape { unknown_rank: true }
TensorArrayRead	&handle:7 index:3 flow_in:1	value:dtype
TensorArrayReadV2	handle:7 index:3 flow_in:1	value:dtype
TensorArrayReadV3	handle:20 index:3 flow_in:1	value:dtype
TensorArrayScatter	&handle:7 indices:3 value:T flow_in:1	flow_out:1
TensorArrayScatterV2	handle:7 indices:3 value:T flow_in:1	flow_out:1
TensorArrayScatterV3	handle:20 indices:3 value:T flow_in:1	flow_out:1
TensorArraySize	&handle:7 flow_in:1	size:3
TensorArraySizeV2	handle:7 flow_in:1	size:3
TensorArraySizeV3	handle:20 flow_in:1	size:3
TensorArraySplit	&handle:7 value:T lengths:9 flow_in:1	flow_out:1
TensorArraySplitV2	handle:7 value:T lengths:9 flow_in:1	flow_out:1
TensorArraySplitV3	handle:20 value:T lengths:9 flow_in:1	flow_out:1
TensorArrayUnpack	&handle:7 value:T flow_in:1	flow_out:1
TensorArrayV2	size:3	handle:7	element_shape=shape { unknown_rank: true }	dynamic_size=b: false	clear_after_read=b: true	tensor_array_name=s: ""
TensorArrayV3	size:3	handle:20 flow:1	element_shape=shape { unknown_rank: true }	dynamic_size=b: false	clear_after_read=b: true	identical_element_shapes=b: false	tensor_array_name=s: ""
TensorArrayWrite	&handle:7 index:3 value:T flow_in:1	flow_out:1
TensorArrayWriteV2	handle:7 index:3 value:T flow_in:1	flow_out:1
TensorArrayWriteV3	handle:20 index:3 value:T flow_in:1	flow_out:1
TensorDataset	components:*Toutput_types	handle:21	metadata=s: ""
TensorListConcat	input_handle:21	tensor:element_dtype lengths:9	element_shape=shape { unknown_rank: true }
TensorListConcatLists	input_a:21 input_b:21	output:21
TensorListConcatV2	input_handle:21 element_shape:shape_type leading_dims:9	tensor:element_dtype lengths:9
TensorListElementShape	input_handle:21	element_shape:shape_type
TensorListFromTensor	tensor:element_dtype element_shape:shape_type	output_handle:21
TensorListGather	input_handle:21 indices:3 element_shape:3	values:element_dtype
TensorListGetItem	input_handle:21 index:3 element_shape:Tshape	item:element_dtype	Tshape=type: DT_INT32
TensorListLength	input_handle:21	length:3
TensorListPopBack	input_handle:21 element_shape:3	output_handle:21 tensor:element_dtype
TensorListPushBack	input_handle:21 tensor:element_dtype	output_handle:21
TensorListPushBackBatch	input_handles:21 tensor:element_dtype	output_handles:21
TensorListReserve	element_shape:shape_type num_elements:3	handle:21
TensorListResize	input_handle:21 size:3	output_handle:21
TensorListScatter	tensor:element_dtype indices:3 element_shape:shape_type	output_handle:21
TensorListScatterIntoExistingList	input_handle:21 tensor:element_dtype indices:3	output_handle:21
TensorListScatterV2	tensor:element_dtype indices:3 element_shape:shape_type num_elements:3	output_handle:21
TensorListSetItem	input_handle:21 index:3 item:element_dtype	output_handle:21	resize_if_index_out_of_bounds=b: false
TensorListSplit	tensor:element_dtype element_shape:shape_type lengths:9	output_handle:21
TensorListStack	input_handle:21 element_shape:3	tensor:element_dtype	num_elements=i: -1
TensorMapErase	input_handle:21 key:key_dtype	output_handle:21
TensorMapHasKey	input_handle:21 key:key_dtype	has_key:10
TensorMapInsert	input_handle:21 key:key_dtype value:value_dtype	output_handle:21
TensorMapLookup	input_handle:21 key:key_dtype	value:value_dtype
TensorMapSize	input_handle:21	size:3
TensorMapStackKeys	input_handle:21	keys:key_dtype
TensorScatterAdd	tensor:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
TensorScatterMax	tensor:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
TensorScatterMin	tensor:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
TensorScatterSub	tensor:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
TensorScatterUpdate	tensor:T indices:Tindices updates:T	output:T	bad_indices_policy=s: ""
TensorSliceDataset	components:*Toutput_types	handle:21	is_files=b: false	metadata=s: ""	replicate_on_split=b: false
TensorStridedSliceUpdate	input:T begin:Index end:Index strides:Index value:T	output:T	begin_mask=i: 0	end_mask=i: 0	ellipsis_mask=i: 0	new_axis_mask=i: 0	shrink_axis_mask=i: 0
TensorSummary	tensor:T	summary:7	description=s: ""	labels=list { }	display_name=s: ""
TensorSummaryV2	tag:7 tensor:T serialized_summary_metadata:7	summary:7
TestAttr		out:T
TestStringOutput	input:1	output1:1 output2:7
TextLineDataset	filenames:7 compression_type:7 buffer_size:9	handle:21	metadata=s: ""
TextLineReader		&reader_handle:7	skip_header_lines=i: 0	container=s: ""	shared_name=s: ""
TextLineReaderV2		reader_handle:20	skip_header_lines=i: 0	container=s: ""	shared_name=s: ""
ThreadPoolDataset	input_dataset:21 thread_pool:20	handle:21
ThreadPoolHandle		handle:20	max_intra_op_parallelism=i: 1	container=s: ""	shared_name=s: ""
ThreadUnsafeUnigramCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	seed=i: 0	seed2=i: 0
Tile	input:T multiples:Tmultiples	output:T	Tmultiples=type: DT_INT32
TileGrad	input:T multiples:3	output:T
Timestamp		ts:2
ToBool	input:T	output:10
TopK	input:T	values:T indices:3	sorted=b: true
TopKUnique	input:1	topk:1 topk_indices:3
TopKV2	input:T k:Tk	values:T indices:index_type	sorted=b: true	Tk=type: DT_INT32	index_type=type: DT_INT32
TopKWithUnique	input:1	topk:1 topk_indices:3
Transpose	x:T perm:Tperm	y:T	Tperm=type: DT_INT32
TridiagonalMatMul	superdiag:T maindiag:T subdiag:T rhs:T	output:T
TridiagonalSolve	diagonals:T rhs:T	output:T	partial_pivoting=b: true	perturb_singular=b: false
TruncateDiv	x:T y:T	z:T
TruncateMod	x:T y:T	z:T
TruncatedNormal	shape:T	output:dtype	seed=i: 0	seed2=i: 0
TwoFloatInputs	a:1 b:1
TwoFloatInputsFloatOutput	a:1 b:1	c:1
TwoFloatInputsIntOutput	a:1 b:1	c:3
TwoFloatOutputs		a:1 b:1
TwoIntInputs	a:3 b:3
TwoIntOutputs		a:3 b:3
TwoRefsIn	&a:T &b:T
TypeList	a:*T
TypeListRestrict	a:*T
TypeListTwice	a:*T b:*T
Unary	a:T	b:T
Unbatch	batched_tensor:T batch_index:9 id:9	unbatched_tensor:T	container=s: ""	shared_name=s: ""
UnbatchDataset	input_dataset:21	handle:21	metadata=s: ""
UnbatchGrad	original_input:T batch_index:9 grad:T id:9	batched_grad:T	container=s: ""	shared_name=s: ""
UncompressElement	compressed:21	components:*output_types
UnicodeDecode	input:7	row_splits:Tsplits char_values:3	errors=s: "replace"	replacement_char=i: 65533	replace_control_characters=b: false	Tsplits=type: DT_INT64
UnicodeDecodeWithOffsets	input:7	row_splits:Tsplits char_values:3 char_to_byte_starts:9	errors=s: "replace"	replacement_char=i: 65533	replace_control_characters=b: false	Tsplits=type: DT_INT64
UnicodeEncode	input_values:3 input_splits:Tsplits	output:7	errors=s: "replace"	replacement_char=i: 65533	Tsplits=type: DT_INT64
UnicodeScript	input:3	output:3
UnicodeTranscode	input:7	output:7	errors=s: "replace"	replacement_char=i: 65533	replace_control_characters=b: false
UniformCandidateSampler	true_classes:9	sampled_candidates:9 true_expected_count:1 sampled_expected_count:1	seed=i: 0	seed2=i: 0
UniformDequantize	input:Tin scales:1 zero_points:3	output:Tout	quantization_axis=i: -1
UniformQuantize	input:Tin scales:1 zero_points:3	output:Tout	quantization_axis=i: -1
UniformQuantizedAdd	lhs:T rhs:T lhs_scales:1 lhs_zero_points:3 rhs_scales:1 rhs_zero_points:3 output_scales:1 output_zero_points:3	output:T	lhs_quantization_axis=i: -1	rhs_quantization_axis=i: -1	output_quantization_axis=i: -1
UniformQuantizedClipByValue	operand:T min:T max:T scales:1 zero_points:3	output:T	quantization_axis=i: -1
UniformQuantizedConvolution	lhs:Tin rhs:Tin lhs_scales:1 lhs_zero_points:3 rhs_scales:1 rhs_zero_points:3 output_scales:1 output_zero_points:3	output:Tout	window_strides=list { }	explicit_padding=list { }	lhs_dilation=list { }	rhs_dilation=list { }	batch_group_count=i: 1	feature_group_count=i: 1	dimension_numbers=s: ""	lhs_quantization_axis=i: -1	rhs_quantization_axis=i: -1	output_quantization_axis=i: -1
UniformQuantizedConvolutionHybrid	lhs:Tlhs rhs:Trhs rhs_scales:1 rhs_zero_points:3	output:Tout	window_strides=list { }	explicit_padding=list { }	lhs_dilation=list { }	rhs_dilation=list { }	batch_group_count=i: 1	feature_group_count=i: 1	dimension_numbers=s: ""	rhs_quantization_axis=i: -1
UniformQuantizedDot	lhs:Tin rhs:Tin lhs_scales:1 lhs_zero_points:3 rhs_scales:1 rhs_zero_points:3 output_scales:1 output_zero_points:3	output:Tout	lhs_quantization_axis=i: -1	rhs_quantization_axis=i: -1	output_quantization_axis=i: -1
UniformQuantizedDotHybrid	lhs:Tlhs rhs:Trhs rhs_scales:1 rhs_zero_points:3	output:Tout	rhs_quantization_axis=i: -1
UniformRequantize	input:Tin input_scales:1 input_zero_points:3 output_scales:1 output_zero_points:3	output:Tout	input_quantization_axis=i: -1	output_quantization_axis=i: -1
Unique	x:T	y:T idx:out_idx	out_idx=type: DT_INT32
UniqueDataset	input_dataset:21	handle:21	metadata=s: ""
UniqueV2	x:T axis:Taxis	y:T idx:out_idx	Taxis=type: DT_INT64	out_idx=type: DT_INT32
UniqueWithCounts	x:T	y:T idx:out_idx count:out_idx	out_idx=type: DT_INT32
UniqueWithCountsV2	x:T axis:Taxis	y:T idx:out_idx count:out_idx	Taxis=type: DT_INT64	out_idx=type: DT_INT32
Unpack	value:T	output:num*T	axis=i: 0
UnravelIndex	indices:Tidx dims:Tidx	output:Tidx	Tidx=type: DT_INT32
UnsortedSegmentJoin	inputs:7 segment_ids:Tindices num_segments:Tnumsegments	output:7	separator=s: ""	Tnumsegments=type: DT_INT32
UnsortedSegmentMax	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
UnsortedSegmentMin	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
UnsortedSegmentProd	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
UnsortedSegmentSum	data:T segment_ids:Tindices num_segments:Tnumsegments	output:T	Tnumsegments=type: DT_INT32
Unstage		values:*dtypes	capacity=i: 0	memory_limit=i: 0	container=s: ""	shared_name=s: ""
UnwrapDatasetVariant	input_handle:21	output_handle:21
UpdateTaskIdAndGlobalCoreArray	tpu_task_id_to_shard_id:task_count*3
UpperBound	sorted_inputs:T values:T	output:out_type	out_type=type: DT_INT32
VarHandleOp		resource:20	container=s: ""	shared_name=s: ""	debug_name=s: ""	allowed_devices=list { }
VarIsInitializedOp	resource:20	is_initialized:10
Variable		&ref:dtype	container=s: ""	shared_name=s: ""
VariableShape	input:20	output:out_type	out_type=type: DT_INT32
VariableV2		&ref:dtype	container=s: ""	shared_name=s: ""
WeightedFlatMapDataset	input_datasets:N*21 weights:M*2	handle:21	metadata=s: ""
Where	input:T	index:9	T=type: DT_BOOL
While	input:*T	output:*T	output_shapes=list { }	parallel_iterations=i: 10
WholeFileReader		&reader_handle:7	container=s: ""	shared_name=s: ""
WholeFileReaderV2		reader_handle:20	container=s: ""	shared_name=s: ""
WindowDataset	input_dataset:21 size:9 shift:9 stride:9 drop_remainder:10	handle:21	metadata=s: ""
WindowOp	inputs:*Tinputs	handle:21
WorkerHeartbeat	request:7	response:7
WrapDatasetVariant	input_handle:21	output_handle:21
WriteAudioSummary	writer:20 step:9 tag:7 tensor:1 sample_rate:1		max_outputs=i: 3
WriteFile	filename:7 contents:7
WriteGraphSummary	writer:20 step:9 tensor:7
WriteHistogramSummary	writer:20 step:9 tag:7 values:T		T=type: DT_FLOAT
WriteImageSummary	writer:20 step:9 tag:7 tensor:T bad_color:4		max_images=i: 3	T=type: DT_FLOAT
WriteRawProtoSummary	writer:20 step:9 tensor:7
WriteScalarSummary	writer:20 step:9 tag:7 value:T
WriteSummary	writer:20 step:9 tensor:T tag:7 summary_metadata:7
Xdivy	x:T y:T	z:T
XlaAllReduce	input:T group_assignment:3	output:T
XlaBroadcastHelper	lhs:T rhs:T broadcast_dims:Tindices	lhs_output:T rhs_output:T
XlaCallModule	args:*Tin	output:*Tout	dim_args_spec=list { }	platforms=list { }	function_list=list { }	has_token_input_output=b: false	disabled_checks=list { }	use_shardy_partitioner=b: false
XlaClusterOutput	input:T	outputs:T
XlaConcatND	inputs:N*T	output:T	paddings=list { }
XlaConv	lhs:T rhs:T window_strides:Tindices padding:Tindices lhs_dilation:Tindices rhs_dilation:Tindices feature_group_count:Tindices	output:T
XlaConvV2	lhs:LhsT rhs:RhsT window_strides:Tindices padding:Tindices lhs_dilation:Tindices rhs_dilation:Tindices feature_group_count:Tindices	output:preferred_element_type	batch_group_count=i: 1
XlaCustomCall	args:*T	output:dtype
XlaCustomCallV2	operands:*operand_dtypes	results:*result_dtypes
XlaDequantize	input:22	output:14
XlaDot	lhs:T rhs:T	output:T
XlaDotV2	lhs:LhsT rhs:RhsT	output:preferred_element_type
XlaDynamicSlice	input:T start_indices:Tindices size_indices:Tindices	output:T
XlaDynamicUpdateSlice	input:T update:T indices:Tindices	output:T
XlaEinsum	a:T b:T	product:T
XlaGather	operand:T start_indices:Tindices slice_sizes:Tindices	output:T
XlaHostCompute	inputs:*Tinputs	outputs:*Toutputs	send_key=s: ""	recv_key=s: ""	cost_estimate_ns=i: 1000000	tpu_core=i: 0
XlaIf	cond:Tcond inputs:*Tin	output:*Tout
XlaKeyValueSort	keys:K values:V	sorted_keys:K sorted_values:V
XlaLaunch	constants:*Tconstants args:*Targs resources:Nresources*20	results:*Tresults
XlaLaunchV2	args:*Targs	results:*Tresults
XlaOptimizationBarrier	input:*T	output:*T
XlaPad	input:T padding_value:T padding_low:Tindices padding_high:Tindices padding_interior:Tindices	output:T
XlaRecv		tensor:dtype
XlaRecvFromHost		output:Toutput
XlaRecvTPUEmbeddingActivations	deduplication_data:21	outputs:num_tables*1
XlaRecvTPUEmbeddingActivationsV2	deduplication_data:21	outputs:num_tables*1
XlaRecvTPUEmbeddingDeduplicationData		output:21
XlaRecvTPUEmbeddingDeduplicationDataV2		output:21
XlaReduce	input:T init_value:T	output:T
XlaReducePrecision	operand:T	output:T
XlaReduceScatter	input:T group_assignment:3 scatter_dimension:3	output:T
XlaReduceWindow	input:T init_value:T window_dimensions:Tindices window_strides:Tindices base_dilations:Tindices window_dilations:Tindices padding:Tindices	output:T
XlaRemoveDynamicDimensionSize	input:T dim_index:3	output:T
XlaReplicaId		id:3
XlaRngBitGenerator	algorithm:3 initial_state:23 shape:Tshape	output_key:23 output:dtype	dtype=type: DT_UINT64	Tshape=type: DT_INT32
XlaScatter	operand:T scatter_indices:Tindices updates:T	output:T
XlaSelectAndScatter	operand:T window_dimensions:Tindices window_strides:Tindices padding:Tindices source:T init_value:T	output:T
XlaSelfAdjointEig	a:T	w:T v:T
XlaSend	tensor:T
XlaSendTPUEmbeddingGradients	gradients:NumTables*1 learning_rates:NumLearningRateTags*1 deduplication_data:21		NumLearningRateTags=i: 0
XlaSendTPUEmbeddingGradientsV2	gradients:NumTables*1 learning_rates:NumLearningRateTags*1 deduplication_data:21		NumLearningRateTags=i: 0
XlaSendToHost	input:Tinput
XlaSetBound	input:3 bound:3	output:3
XlaSetDynamicDimensionSize	input:T dim_index:3 size:3	output:T
XlaSharding	input:T	output:T	sharding=s: ""	unspecified_dims=list { }
XlaSort	input:T	output:T
XlaSparseActivationsUnstack	stacked_activations:input_dtype	unstacked_activations:num_tables*dtype
XlaSparseCoreAdagrad	indices:3 gradient:1 learning_rate:1 accumulator:1 embedding_table:1	updated_embedding_table:1 updated_accumulator:1
XlaSparseCoreAdagradMomentum	indices:3 gradient:1 learning_rate:1 beta_1:1 epsilon:1 accumulator:1 momentum:1 embedding_table:1	updated_embedding_table:1 updated_accumulator:1 updated_momentum:1
XlaSparseCoreAdam	embedding_table:1 indices:3 gradient:1 learning_rate:1 momentum:1 velocity:1 beta_1:1 beta_2:1 epsilon:1	updated_embedding_table:1 updated_velocity:1 updated_momentum:1
XlaSparseCoreFtrl	embedding_table:1 accumulator:1 linear:1 learning_rate:1 indices:3 gradient:1 beta:1 learning_rate_power:1 l2_regularization_strength:1	updated_embedding_table:1 updated_accumulator:1 updated_linear:1
XlaSparseCoreSgd	indices:3 gradient:1 learning_rate:1 embedding_table:1	updated_embedding_table:1
XlaSparseDenseMatmul	row_ids:3 col_ids:22 values:1 offsets:22 embedding_table:1	activations:1 row_pointers:3 sorted_embedding_ids:3 sorted_sample_ids:3 sorted_gains:1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 learning_rate:1 combiner_weights_learning_rate:1 embedding_table:1 accumulator:1	updated_embedding_table:1 updated_accumulator:1 updated_weights:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdagradMomentumAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 learning_rate:1 combiner_weights_learning_rate:1 embedding_table:1 accumulator:1 momenta:1	updated_embedding_table:1 updated_accumulator:1 updated_momenta:1 updated_weights:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithAdamAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 learning_rate:1 combiner_weights_learning_rate:1 embedding_table:1 momenta:1 velocity:1	updated_embedding_table:1 updated_momenta:1 updated_velocity:1 updated_weights:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 tables:N*1 hyperparameters:M*1 combiner_weights_learning_rate:1	updated_tables:N*1 updated_weights:1	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithFtrlAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 learning_rate:1 combiner_weights_learning_rate:1 embedding_table:1 accumulator:1 linear:1	updated_embedding_table:1 updated_accumulator:1 updated_linear:1 updated_weights:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcGradWithSgdAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 weights:1 preserved_valencies:3 preserved_vectors:1 preserved_weights:1 activation_gradients:1 learning_rate:1 combiner_weights_learning_rate:1 embedding_table:1	updated_embedding_table:1 updated_weights:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulCustomCombinerOnTcWithCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 sorted_gains:1 embedding_table:1 weights:1	activations:1 preserved_valencies:3 preserved_vectors:1	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdagradAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdagradAndStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdagradMomentumAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 momenta:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1 updated_momenta:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdagradMomentumAndStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 momenta:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1 updated_momenta:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdamAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 momenta:1 velocity:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_momenta:1 updated_velocity:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithAdamAndStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 momenta:1 velocity:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_momenta:1 updated_velocity:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 tables:N*T hyperparameters:M*1 num_minibatches_per_physical_sparse_core:3	updated_tables:N*T	num_sparsecores_per_device=i: -1	T=type: DT_FLOAT
XlaSparseDenseMatmulGradWithFtrlAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 linear:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1 updated_linear:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithFtrlAndStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 accumulator:1 linear:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1 updated_accumulator:1 updated_linear:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithSgdAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulGradWithSgdAndStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 activation_gradients:1 learning_rate:1 embedding_table:1 num_minibatches_per_physical_sparse_core:3	updated_embedding_table:1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulPositionalWeightedGradWithAdagradAndCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 activation_gradients:1 preserved_received_unique_vectors:1 preserved_weights:1 embedding_table:1 embedding_table_accumulator:1 embedding_table_learning_rate:1 weights:N*1 hyperparameters:M*1	updated_embedding_table:1 updated_embedding_table_accumulator:1 updated_weights:N*1	clip_weight_min=f: -inf	clip_weight_max=f: inf	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulPositionalWeightedWithCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_pos_ids:3 embedding_table:1 weights:1	activations:1 preserved_received_unique_vectors:1	num_sparsecores_per_device=i: -1
XlaSparseDenseMatmulWithCsrInput	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 embedding_table:T num_minibatches_per_physical_sparse_core:3	activations:T	num_sparsecores_per_device=i: -1	T=type: DT_FLOAT
XlaSparseDenseMatmulWithStaticBufferSize	row_pointers:3 sorted_sample_ids:3 sorted_token_ids:3 sorted_gains:1 embedding_table:1 num_minibatches_per_physical_sparse_core:3	activations:1	num_sparsecores_per_device=i: -1
XlaSparseGradientsStack	unstacked_gradients:num_tables*input_dtype	stacked_gradients:dtype
XlaSplitND	input:T	outputs:N*T	paddings=list { }
XlaSpmdFullToShardShape	input:T	output:T	dim=i: -1	unspecified_dims=list { }
XlaSpmdShardToFullShape	input:T	output:T	dim=i: -1	unspecified_dims=list { }
XlaSvd	a:T	s:T u:T v:T
XlaVariadicReduce	input:N*T init_value:N*T	output:N*T
XlaVariadicReduceV2	inputs:*T init_values:*T	outputs:*T
XlaVariadicSort	inputs:*T dimension:3	outputs:*T
XlaWhile	input:*T	output:*T
Xlog1py	x:T y:T	z:T
Xlogy	x:T y:T	z:T
ZerosLike	x:T	y:T
Zeta	x:T q:T	z:T
ZipDataset	input_datasets:N*21	handle:21	metadata=s: ""
_Arg		output:T
_ArrayToList	input:N*T	output:*out_types
_ConfigureDistributedTPU	inputs:N*3	output:7	enable_whole_mesh_compilations=b: false
_DeviceArg		output:T
_DeviceRetval	input:T
_DisconnectHostFromDistributedTPUSystem		number_of_tpu_chips:3
_EagerConst	input:T	output:T
_FusedBatchNormEx	x:T scale:U offset:U mean:U variance:U side_input:num_side_inputs*T	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	num_side_inputs=i: 0	activation_mode=s: "Identity"	data_format=s: "NHWC"	is_training=b: true
_FusedBatchNormGradEx	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U reserve_space_3:U offset:1 y:T	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_4:U reserve_space_5:U side_input_backprop:num_side_inputs*T	epsilon=f: 0.0001	num_side_inputs=i: 0	activation_mode=s: "Identity"	data_format=s: "NHWC"	is_training=b: true
_FusedConv2D	input:T filter:T args:*TArgs host_args:num_host_args*1	output:T	num_host_args=i: 0	explicit_paddings=list { }	data_format=s: "NHWC"	filter_format=s: "HWIO"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	use_cudnn_on_gpu=b: true	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_FusedConv3D	input:T filter:T args:num_args*T	output:T	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_FusedDepthwiseConv2dNative	input:T filter:T args:num_args*T	output:T	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_FusedMatMul	a:T b:T args:num_args*T	product:T	transpose_a=b: false	transpose_b=b: false	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_FusedQuantizedConv2D	device_inputs:*Tdevice_inputs host_inputs:*Thost_inputs	device_outputs:*Tdevice_outputs host_outputs:*Thost_outputs	Tinput=type: DT_QUINT8	Tfilter=type: DT_QINT8	Tbias=type: DT_QINT32	out_type=type: DT_QINT32	Tdevice_inputs=list { }	Tdevice_outputs=list { }	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	alpha=f: 0.0
_FusedQuantizedDepthwiseConv2D	device_inputs:*Tdevice_inputs host_inputs:*Thost_inputs	device_outputs:*Tdevice_outputs host_outputs:*Thost_outputs	Tinput=type: DT_QUINT8	Tfilter=type: DT_QINT8	Tbias=type: DT_QINT32	out_type=type: DT_QINT32	Tdevice_inputs=list { }	Tdevice_outputs=list { }	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	alpha=f: 0.0
_HostCast	x:SrcT	y:DstT	Truncate=b: false
_HostRecv		tensor:tensor_type	client_terminated=b: false
_HostSend	tensor:T		client_terminated=b: false
_If	cond:Tcond input:*Tin	output:*Tout
_InitializeHostForDistributedTPU	input:7	tpu_ids:3	enable_whole_mesh_compilations=b: false	tpu_cancellation_closes_chips=i: 0
_ListToArray	input:*Tin	output:N*T
_MklAvgPool	value:T mkl_input:4	output:T mkl_output:4	data_format=s: "NHWC"
_MklAvgPool3D	value:T mkl_input:4	output:T mkl_output:4	data_format=s: "NDHWC"
_MklAvgPool3DGrad	orig_input_shape:3 grad:T mkl_orig_input:4 mkl_grad:4	output:T mkl_output:4	data_format=s: "NDHWC"
_MklAvgPoolGrad	orig_input_shape:3 grad:T mkl_orig_input:4 mkl_grad:4	output:T mkl_output:4	data_format=s: "NHWC"
_MklBatchMatMul	x:T y:T	output:T	adj_x=b: false	adj_y=b: false	grad_x=b: false	grad_y=b: false
_MklBatchMatMulV2	x:T y:T	output:T	adj_x=b: false	adj_y=b: false	grad_x=b: false	grad_y=b: false
_MklConcat	concat_dim:3 values:N*T mkl_concat_dim:4 mkl_values:N*4	output:T mkl_output:4
_MklConcatV2	values:N*T axis:Tidx mkl_values:N*4 mkl_axis:4	output:T mkl_output:4	Tidx=type: DT_INT32
_MklConjugateTranspose	x:T perm:Tperm	y:T	Tperm=type: DT_INT32
_MklConv2D	input:T filter:T mkl_input:4 mkl_filter:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	use_cudnn_on_gpu=b: true	is_filter_const=b: false	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklConv2DBackpropFilter	input:T filter_sizes:3 out_backprop:T mkl_input:4 mkl_filter_size:4 mkl_out_backprop:4	output:T mkl_output:4	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklConv2DBackpropFilterWithBias	input:T filter_sizes:3 out_backprop:T mkl_input:4 mkl_filter_size:4 mkl_out_backprop:4	output:T bias_grad:T mkl_output:4 mkl_bias_grad:4	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklConv2DBackpropInput	input_sizes:3 filter:T out_backprop:T mkl_input_sizes:4 mkl_filter:4 mkl_out_backprop:4	output:T mkl_output:4	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklConv2DWithBias	input:T filter:T bias:T mkl_input:4 mkl_filter:4 mkl_bias:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	use_cudnn_on_gpu=b: true	is_filter_const=b: false	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklConv3D	input:T filter:T mkl_input:4 mkl_filter:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	is_filter_const=b: false	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
_MklConv3DBackpropFilterV2	input:T filter_sizes:3 out_backprop:T mkl_input:4 mkl_filter_size:4 mkl_out_backprop:4	output:T mkl_output:4	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
_MklConv3DBackpropInputV2	input_sizes:Tshape filter:T out_backprop:T mkl_input_sizes:4 mkl_filter:4 mkl_out_backprop:4	output:T mkl_output:4	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }	Tshape=type: DT_INT32	data_format=s: "NDHWC"
_MklDepthwiseConv2dNative	input:T filter:T mkl_input:4 mkl_filter:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	is_filter_const=b: false	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklDepthwiseConv2dNativeBackpropFilter	input:T filter_sizes:3 out_backprop:T mkl_input:4 mkl_filter:4 mkl_out_backprop:4	output:T mkl_output:4	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklDepthwiseConv2dNativeBackpropInput	input_sizes:3 filter:T out_backprop:T mkl_input:4 mkl_filter:4 mkl_out_backprop:4	output:T mkl_output:4	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklDequantize	input:T min_range:1 max_range:1	output:dtype	narrow_range=b: false	axis=i: -1	mode=s: "SCALED"	dtype=type: DT_FLOAT
_MklEinsum	inputs:N*T	output:T
_MklElu	features:T mkl_features:4	activations:T mkl_activations:4	T=type: DT_FLOAT
_MklEluGrad	gradients:T features:T mkl_gradients:4 mkl_features:4	backprops:T mkl_backprops:4	T=type: DT_FLOAT
_MklFusedBatchMatMulV2	x:T y:T args:num_args*T	output:T	adj_x=b: false	adj_y=b: false	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklFusedBatchNorm	x:T scale:T offset:T mean:T variance:T mkl_x:4 mkl_scale:4 mkl_offset:4 mkl_mean:4 mkl_variance:4	y:T batch_mean:T batch_variance:T reserve_space_1:T reserve_space_2:T mkl_y:4 mkl_batch_mean:4 mkl_batch_variance:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklFusedBatchNormEx	x:T scale:U offset:U mean:U variance:U side_input:num_side_inputs*T mkl_x:4 mkl_scale:4 mkl_offset:4 mkl_mean:4 mkl_variance:4 mkl_side_input:num_side_inputs*4	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U mkl_y:4 mkl_batch_mean:4 mkl_batch_variance:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4 mkl_reserve_space_3:4	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	data_format=s: "NHWC"	num_side_inputs=i: 0	activation_mode=s: "Identity"	is_training=b: true
_MklFusedBatchNormGrad	y_backprop:T x:T scale:T reserve_space_1:T reserve_space_2:T mkl_y_backprop:4 mkl_x:4 mkl_scale:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4	x_backprop:T scale_backprop:T offset_backprop:T reserve_space_3:T reserve_space_4:T mkl_x_backprop:4 mkl_scale_backprop:4 mkl_offset_backprop:4 mkl_reserve_space_3:4 mkl_reserve_space_4:4	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklFusedBatchNormGradV2	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U mkl_y_backprop:4 mkl_x:4 mkl_scale:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_3:U reserve_space_4:U mkl_x_backprop:4 mkl_scale_backprop:4 mkl_offset_backprop:4 mkl_reserve_space_3:4 mkl_reserve_space_4:4	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklFusedBatchNormGradV3	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U reserve_space_3:U mkl_y_backprop:4 mkl_x:4 mkl_scale:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4 mkl_reserve_space_3:4	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_4:U reserve_space_5:U mkl_x_backprop:4 mkl_scale_backprop:4 mkl_offset_backprop:4 mkl_reserve_space_4:4 mkl_reserve_space_5:4	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklFusedBatchNormV2	x:T scale:U offset:U mean:U variance:U mkl_x:4 mkl_scale:4 mkl_offset:4 mkl_mean:4 mkl_variance:4	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U mkl_y:4 mkl_batch_mean:4 mkl_batch_variance:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklFusedBatchNormV3	x:T scale:U offset:U mean:U variance:U mkl_x:4 mkl_scale:4 mkl_offset:4 mkl_mean:4 mkl_variance:4	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U mkl_y:4 mkl_batch_mean:4 mkl_batch_variance:4 mkl_reserve_space_1:4 mkl_reserve_space_2:4 mkl_reserve_space_3:4	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklFusedConv2D	input:T filter:T args:num_args*T mkl_input:4 mkl_filter:4 mkl_args:num_args*4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	is_filter_const=b: false	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }	use_cudnn_on_gpu=b: true	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklFusedDepthwiseConv2dNative	input:T filter:T args:num_args*T mkl_input:4 mkl_filter:4 mkl_args:num_args*4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	is_filter_const=b: false	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklFusedInstanceNorm	x:T gamma:T beta:T	y:T	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklFusedMatMul	a:T b:T args:num_args*T mkl_a:4 mkl_b:4 mkl_args:num_args*4	product:T mkl_product:4	is_filter_const=b: false	transpose_a=b: false	transpose_b=b: false	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklFusedMish	features:T	activations:T
_MklLayerNorm	x:T scale:T offset:T	y:T	epsilon=f: 0.001
_MklLeakyRelu	features:T mkl_features:4	activations:T mkl_activations:4	T=type: DT_FLOAT	alpha=f: 0.2
_MklLeakyReluGrad	gradients:T features:T mkl_gradients:4 mkl_features:4	backprops:T mkl_backprops:4	T=type: DT_FLOAT	alpha=f: 0.2
_MklMatMul	a:T b:T	product:T	transpose_a=b: false	transpose_b=b: false	grad_a=b: false	grad_b=b: false
_MklMaxPool	input:T mkl_input:4	output:T workspace:4 mkl_output:4 mkl_workspace:4	T=type: DT_FLOAT	data_format=s: "NHWC"	explicit_paddings=list { }	workspace_enabled=b: false
_MklMaxPool3D	input:T mkl_input:4	output:T workspace:4 mkl_output:4 mkl_workspace:4	data_format=s: "NDHWC"	workspace_enabled=b: false
_MklMaxPool3DGrad	orig_input:TInput orig_output:TInput grad:T workspace:4 mkl_orig_input:4 mkl_orig_output:4 mkl_grad:4 mkl_workspace:4	output:T mkl_output:4	data_format=s: "NDHWC"	T=type: DT_FLOAT	TInput=type: DT_FLOAT	workspace_enabled=b: false
_MklMaxPoolGrad	orig_input:T orig_output:T grad:T workspace:4 mkl_orig_input:4 mkl_orig_output:4 mkl_grad:4 mkl_workspace:4	output:T mkl_output:4	T=type: DT_FLOAT	workspace_enabled=b: false	data_format=s: "NHWC"	explicit_paddings=list { }
_MklNativeAvgPool	value:T	output:T	data_format=s: "NHWC"
_MklNativeAvgPool3D	value:T	output:T	data_format=s: "NDHWC"
_MklNativeAvgPool3DGrad	orig_input_shape:3 grad:T	output:T	data_format=s: "NDHWC"
_MklNativeAvgPoolGrad	orig_input_shape:3 grad:T	output:T	data_format=s: "NHWC"
_MklNativeConv2D	input:T filter:T	output:T	use_cudnn_on_gpu=b: true	is_filter_const=b: false	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv2DBackpropFilter	input:T filter_sizes:3 out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv2DBackpropFilterWithBias	input:T filter_sizes:3 out_backprop:T	output:T bias_grad:T	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv2DBackpropInput	input_sizes:3 filter:T out_backprop:T	output:T	use_cudnn_on_gpu=b: true	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv2DWithBias	input:T filter:T bias:T	output:T	use_cudnn_on_gpu=b: true	is_filter_const=b: false	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv3D	input:T filter:T	output:T	is_filter_const=b: false	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv3DBackpropFilterV2	input:T filter_sizes:3 out_backprop:T	output:T	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }
_MklNativeConv3DBackpropInputV2	input_sizes:Tshape filter:T out_backprop:T	output:T	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }	Tshape=type: DT_INT32	data_format=s: "NDHWC"
_MklNativeDepthwiseConv2dNative	input:T filter:T	output:T	is_filter_const=b: false	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeDepthwiseConv2dNativeBackpropFilter	input:T filter_sizes:3 out_backprop:T	output:T	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeDepthwiseConv2dNativeBackpropInput	input_sizes:3 filter:T out_backprop:T	output:T	data_format=s: "NHWC"	explicit_paddings=list { }	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklNativeFusedBatchNorm	x:T scale:T offset:T mean:T variance:T	y:T batch_mean:T batch_variance:T reserve_space_1:T reserve_space_2:T	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklNativeFusedBatchNormEx	x:T scale:U offset:U mean:U variance:U side_input:num_side_inputs*T	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U	epsilon=f: 0.0001	exponential_avg_factor=f: 1.0	data_format=s: "NHWC"	num_side_inputs=i: 0	activation_mode=s: "Identity"	is_training=b: true
_MklNativeFusedBatchNormGrad	y_backprop:T x:T scale:T reserve_space_1:T reserve_space_2:T	x_backprop:T scale_backprop:T offset_backprop:T reserve_space_3:T reserve_space_4:T	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklNativeFusedBatchNormGradV2	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_3:U reserve_space_4:U	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklNativeFusedBatchNormGradV3	y_backprop:T x:T scale:1 reserve_space_1:U reserve_space_2:U reserve_space_3:U	x_backprop:T scale_backprop:U offset_backprop:U reserve_space_4:U reserve_space_5:U	epsilon=f: 0.0001	data_format=s: "NHWC"	is_training=b: true
_MklNativeFusedBatchNormV2	x:T scale:U offset:U mean:U variance:U	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklNativeFusedBatchNormV3	x:T scale:U offset:U mean:U variance:U	y:T batch_mean:U batch_variance:U reserve_space_1:U reserve_space_2:U reserve_space_3:U	epsilon=f: 0.0001	data_format=s: "NHWC"	exponential_avg_factor=f: 1.0	is_training=b: true
_MklNativeFusedConv2D	input:T filter:T args:*TArgs host_args:num_host_args*1	output:T	num_host_args=i: 0	is_filter_const=b: false	explicit_paddings=list { }	data_format=s: "NHWC"	filter_format=s: "HWIO"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	use_cudnn_on_gpu=b: true	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklNativeFusedConv3D	input:T filter:T args:num_args*T	output:T	is_filter_const=b: false	data_format=s: "NDHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklNativeFusedDepthwiseConv2dNative	input:T filter:T args:num_args*T	output:T	is_filter_const=b: false	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklNativeFusedMatMul	a:T b:T args:num_args*T	product:T	is_filter_const=b: false	transpose_a=b: false	transpose_b=b: false	fused_ops=list { }	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklNativeMaxPool	input:T	output:T workspace:4	T=type: DT_FLOAT	data_format=s: "NHWC"	explicit_paddings=list { }	workspace_enabled=b: false
_MklNativeMaxPool3D	input:T	output:T workspace:4	data_format=s: "NDHWC"	workspace_enabled=b: false
_MklNativeMaxPool3DGrad	orig_input:TInput orig_output:TInput grad:T workspace:4	output:T	data_format=s: "NDHWC"	T=type: DT_FLOAT	TInput=type: DT_FLOAT	workspace_enabled=b: false
_MklNativeMaxPoolGrad	orig_input:T orig_output:T grad:T workspace:4	output:T	T=type: DT_FLOAT	workspace_enabled=b: false	data_format=s: "NHWC"	explicit_paddings=list { }
_MklNativePadWithConv2D	input:T filter:T paddings:Tpaddings	output:T	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	is_filter_const=b: false	dilations=list { i: 1 i: 1 i: 1 i: 1 }	Tpaddings=type: DT_INT32
_MklNativePadWithFusedConv2D	input:T filter:T args:num_args*T paddings:Tpaddings	output:T	is_filter_const=b: false	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	Tpaddings=type: DT_INT32	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklNativeSparseMatrixMatMul	a:21 b:T	output:T	transpose_a=b: false	transpose_b=b: false	adjoint_a=b: false	adjoint_b=b: false	transpose_output=b: false	conjugate_output=b: false
_MklPadWithConv2D	input:T filter:T paddings:Tpaddings mkl_input:4 mkl_filter:4 mkl_paddings:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	is_filter_const=b: false	dilations=list { i: 1 i: 1 i: 1 i: 1 }	Tpaddings=type: DT_INT32
_MklPadWithFusedConv2D	input:T filter:T args:num_args*T paddings:Tpaddings mkl_input:4 mkl_filter:4 mkl_args:num_args*4 mkl_paddings:4	output:T filter_output:T mkl_output:4 mkl_filter_output:4	is_filter_const=b: false	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	Tpaddings=type: DT_INT32	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
_MklQuantizeV2	input:1 min_range:1 max_range:1	output:T output_min:1 output_max:1	mode=s: "SCALED"	round_mode=s: "HALF_AWAY_FROM_ZERO"	narrow_range=b: false	axis=i: -1	ensure_minimum_range=f: 0.01
_MklQuantizedAvgPool	input:T min_input:1 max_input:1	output:T min_output:1 max_output:1
_MklQuantizedConcatV2	values:N*T axis:Tidx input_mins:N*1 input_maxes:N*1	output:T output_min:1 output_max:1	Tidx=type: DT_INT32
_MklQuantizedConv2D	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DAndRelu	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DAndReluAndRequantize	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	data_format=s: "NHWC"	is_filter_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DAndRequantize	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT8	data_format=s: "NHWC"	is_filter_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DPerChannel	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: false	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBias	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT8	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasSignedSumAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1 summand:Tsummand min_summand:1 max_summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasSumAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1 summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedConv2DWithBiasSumAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1 summand:Tsummand min_summand:1 max_summand:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedDepthwiseConv2D	input:Tinput filter:Tfilter min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklQuantizedDepthwiseConv2DWithBias	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }
_MklQuantizedDepthwiseConv2DWithBiasAndRelu	input:Tinput filter:Tfilter bias:1 min_input:1 max_input:1 min_filter:1 max_filter:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QINT32	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedDepthwiseConv2DWithBiasAndReluAndRequantize	input:Tinput filter:Tfilter bias:Tbias min_input:1 max_input:1 min_filter:1 max_filter:1 min_freezed_output:1 max_freezed_output:1	output:out_type min_output:1 max_output:1	out_type=type: DT_QUINT8	data_format=s: "NHWC"	is_filter_const=b: true	is_bias_const=b: true	dilations=list { i: 1 i: 1 i: 1 i: 1 }	padding_list=list { }
_MklQuantizedMatMulWithBias	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QINT32	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"	is_weight_const=b: true	is_bias_const=b: true
_MklQuantizedMatMulWithBiasAndDequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"	is_weight_const=b: true	is_bias_const=b: true
_MklQuantizedMatMulWithBiasAndRelu	a:T1 b:T2 bias:1 min_a:1 max_a:1 min_b:1 max_b:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QINT32	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"	is_weight_const=b: true	is_bias_const=b: true
_MklQuantizedMatMulWithBiasAndReluAndRequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QUINT8	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"	is_weight_const=b: true	is_bias_const=b: true
_MklQuantizedMatMulWithBiasAndRequantize	a:T1 b:T2 bias:Tbias min_a:1 max_a:1 min_b:1 max_b:1 min_freezed_output:1 max_freezed_output:1	out:Toutput min_out:1 max_out:1	Toutput=type: DT_QUINT8	transpose_a=b: false	transpose_b=b: false	input_quant_mode=s: "MIN_FIRST"	is_weight_const=b: true	is_bias_const=b: true
_MklQuantizedMaxPool	input:T min_input:1 max_input:1	output:T min_output:1 max_output:1
_MklRelu	features:T mkl_features:4	activations:T mkl_activations:4	T=type: DT_FLOAT
_MklRelu6	features:T mkl_features:4	activations:T mkl_activations:4	T=type: DT_FLOAT
_MklRelu6Grad	gradients:T features:T mkl_gradients:4 mkl_features:4	backprops:T mkl_backprops:4	T=type: DT_FLOAT
_MklReluGrad	gradients:T features:T mkl_gradients:4 mkl_features:4	backprops:T mkl_backprops:4	T=type: DT_FLOAT
_MklSoftmax	logits:T	softmax:T	T=type: DT_FLOAT
_MklSwish	features:T	activations:T	T=type: DT_FLOAT
_MklTanh	features:T mkl_features:4	activations:T mkl_activations:4
_MklTanhGrad	gradients:T features:T mkl_gradients:4 mkl_features:4	backprops:T mkl_backprops:4
_MklTranspose	x:T perm:Tperm	y:T	Tperm=type: DT_INT32
_NcclBroadcastRecv	shape:3	output:T
_NcclBroadcastSend	input:T
_NcclReduceRecv	input:T	data:T
_NcclReduceSend	input:T
_ParallelConcatStart		output:dtype
_ParallelConcatUpdate	value:T update:T	output:T
_QuantizedMatMul	device_inputs:*Tdevice_inputs host_inputs:*Thost_inputs	device_outputs:*Tdevice_outputs host_outputs:*Thost_outputs	Tdevice_inputs=list { }	Thost_inputs=list { }	Tdevice_outputs=list { }	Thost_outputs=list { }	Tbias=type: DT_FLOAT	U=type: DT_FLOAT	Tout=type: DT_FLOAT	transpose_a=b: false	transpose_b=b: false	is_weight_const=b: true	is_bias_const=b: true	fused_ops=list { }	input_quant_mode=s: "SCALED"	output_quant_mode=s: "SCALED"	leakyrelu_alpha=f: 0.2
_QuantizedMaxPool3D	input:T min_input:1 max_input:1	output:T min_output:1 max_output:1	data_format=s: "NDHWC"
_ReadVariablesOp	resources:N*20	values:*dtypes
_Recv		tensor:tensor_type	client_terminated=b: false
_Retval	input:T
_ScopedAllocator		output:T
_ScopedAllocatorConcat	backing:T inputs:N*T	output:T	reshape=b: false
_ScopedAllocatorSplit	concat:T split:N*T	output:N*T
_Send	tensor:T		client_terminated=b: false
_SetGlobalTPUArray	topology:7
_ShutdownDistributedTPU
_SwitchN	data:T output_index:3	outputs:num_outs*T
_TPUCompileMlir	dynamic_shapes:NumDynamicShapes*9	compilation_status:7 program:num_computations*7	mlir_module=s: ""
_TPUReplicate	inputs:*Tinputs broadcast_inputs:*Tbroadcast_inputs variables:NumVariables*20 guaranteed_constants:*Tguaranteed_constants	outputs:*output_types	num_cores_per_replica=i: 1	topology=s: ""	use_tpu=b: true	device_assignment=list { }	host_compute_core=list { }	padding_map=list { }	step_marker_location=s: "STEP_MARK_AT_ENTRY"	allow_soft_placement=b: false	num_distributed_variables=i: 0	use_spmd_for_xla_partitioning=b: false	use_shardy_partitioner=b: false	tpu_compile_options_proto=s: ""
_TensorToHashBucketFast	input:T	output:9
_UnaryOpsComposition	x:T	y:T
_VarHandlesOp		resources:N*20
_WaitForDistributedTPU	inputs:N*3	topology:7	startup_timeout_sec=i: 20
_While	input:*T	output:*T
_XlaAotOnlyVarHandleOp		resource:20	container=s: ""	shared_name=s: ""	debug_name=s: ""
_XlaCompile	constants:*Tconstants args:*Targs resources:Nresources*20	key:7 compilation_successful:10
_XlaCompileMlirPlaceholderProgramKey		program:7
_XlaHostComputeMlir	inputs:*Tinputs	outputs:*Toutputs	host_mlir_module=s: ""	manual_sharding=b: false
_XlaMerge	partitioned_call:T xla_run:T	output:T
_XlaRecvAtHost	dynamic_key:7	outputs:*Toutputs	device_type=s: "TPU"
_XlaRecvAtHostV2	dynamic_key:7 device_ordinal:9	outputs:*Toutputs	device_type=s: "TPU"
_XlaRun	args:*Targs key:7	results:*Tresults
_XlaSendFromHost	inputs:*Tinputs dynamic_key:7		device_type=s: "TPU"
_XlaSendFromHostV2	inputs:*Tinputs dynamic_key:7 device_ordinal:9		device_type=s: "TPU"
__MklDummyConv2DBackpropFilterWithBias	input:T filter_sizes:3 out_backprop:T	output:T bias_grad:T	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
__MklDummyConv2DWithBias	input:T filter:T bias:T	output:T	use_cudnn_on_gpu=b: true	is_filter_const=b: false	explicit_paddings=list { }	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }
__MklDummyPadWithConv2D	input:T filter:T paddings:Tpaddings	output:T	use_cudnn_on_gpu=b: true	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	Tpaddings=type: DT_INT32
__MklDummyPadWithFusedConv2D	input:T filter:T args:num_args*T paddings:Tpaddings	output:T filter_output:T mkl_output:4 mkl_filter_output:4	data_format=s: "NHWC"	dilations=list { i: 1 i: 1 i: 1 i: 1 }	fused_ops=list { }	Tpaddings=type: DT_INT32	epsilon=f: 0.0001	leakyrelu_alpha=f: 0.2
)ops"
